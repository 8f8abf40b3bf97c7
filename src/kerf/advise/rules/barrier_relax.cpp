#include <fmt/format.h>
#include <algorithm>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome barrier_relax(const Subject& subject) {
  const Tally waits = subject.tally(Cause::kBarrier);
  if (waits.empty()) return Clear{"no wave waits at a barrier"};
  Finding finding = subject.lifetime_finding(
      waits, fmt::format("Waves spend {} of their life at {}.", percent_text(waits.lifetime_pct),
                         count_of(std::ssize(waits.costs), "barrier")));

  const std::vector<BarrierTime>& barriers = subject.traced().time_split.barriers;
  const Cost& wait = waits.largest();
  const Citation largest = subject.code().cite(wait.has_producer() ? wait.producer : wait.row);
  const Fact<Cause>& late = std::ranges::find(barriers, largest, [](const BarrierTime& b) {
                              return b.place.cite;
                            })->late_cause;
  if (!late) return finding;
  finding.why += fmt::format(" At the costliest, the late waves were {}.", cause_meaning(*late));
  if (*late == Cause::kGlobalLoad || *late == Cause::kVmemIssue || *late == Cause::kScalarLoad) {
    finding.why += " Removing the barrier leaves that wait, so look at it first.";
    finding.reachable /= 2;
    finding.confidence = Confidence::kLow;
  }
  return finding;
}

}  // namespace kerf::advise
