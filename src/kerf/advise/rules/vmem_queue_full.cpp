#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome vmem_queue_full(const Subject& subject) {
  // Those that are narrow, or spills, have rules of their own.
  const std::vector<bool> mergeable = mergeable_accesses(subject);
  const Tally stalls = subject.tally([&](const Cost& cost) {
    return cost.cause == Cause::kVmemIssue && !mergeable[cost.row] && !subject.is_spill(cost.row);
  });
  if (stalls.empty()) return Clear{"no other memory instruction stalls at issue"};
  return subject.lifetime_finding(
      stalls, fmt::format("Waves spend {} of their life waiting for room in the memory queue.",
                          percent_text(stalls.lifetime_pct)));
}

}  // namespace kerf::advise
