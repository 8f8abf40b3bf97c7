#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome vmem_prefetch(const Subject& subject) {
  const analyze::Layout& layout = subject.traced().layout;
  if (!layout.has_loop()) return Clear{"no wave goes round a loop"};
  const Tally waits = subject.tally([&](const Cost& cost) {
    return cost.cause == Cause::kGlobalLoad && layout.in_loop(cost.row) &&
           layout.in_loop(cost.producer) && !subject.is_spill(cost.producer);
  });
  if (waits.empty()) return Clear{"no loop waits for its global loads"};

  const Cost& largest = waits.largest();
  // A load below its wait was issued in the iteration before.
  const bool already_ahead = largest.producer > largest.row;
  Finding finding = subject.lifetime_finding(
      waits, fmt::format("Waves spend {} of their life waiting for global loads inside a loop.{}",
                         percent_text(waits.lifetime_pct),
                         already_ahead ? " The longest wait is for a load that is already one "
                                         "iteration ahead, so go further ahead."
                                       : ""));
  finding.confidence = already_ahead ? Confidence::kMedium : Confidence::kHigh;
  return finding;
}

}  // namespace kerf::advise
