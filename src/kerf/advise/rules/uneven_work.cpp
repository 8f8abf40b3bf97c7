#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome uneven_work(const Subject& subject) {
  // CUs start one after another and memory serves them unevenly, so even work leaves some tail.
  constexpr double kUsualTail = 0.15;
  const Fact<MeasuredResidency>& seen = subject.measures.occupancy.measured;
  if (!seen) return Unknown{seen.why()};
  if (seen->tail_share <= kUsualTail) return Clear{"the busy CUs finish at about the same time"};

  const double traced = subject.measures.roofline.traced_share.value_or(1);
  return Finding{.cause = Cause::kIdle,
                 .signal = "tail_pct",
                 .value = 100 * seen->tail_share,
                 .why = fmt::format(
                     "The average traced CU is done {} before the last one, and then sits idle.",
                     percent_text(100 * seen->tail_share)),
                 .at_stake = seen->tail_share * traced,
                 .reachable = (seen->tail_share - kUsualTail) * traced,
                 .method = "the time between the average CU's end and the last one's",
                 .bubble_class = "occupancy",
                 .cites = seen.cites()};
}

}  // namespace kerf::advise
