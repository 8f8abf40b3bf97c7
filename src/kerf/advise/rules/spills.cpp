#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome spills(const Subject& subject) {
  const Tally costs = subject.tally([&](const Cost& cost) {
    return subject.is_spill(cost.has_producer() ? cost.producer : cost.row);
  });
  if (costs.empty()) return Clear{"no scratch access runs"};

  double accesses = 0;
  double issuing = 0;
  for (const Cost* cost : costs.costs) {
    if (cost->cause != Cause::kExecuting) continue;
    accesses += subject.executions_per_wave(cost->row);
    issuing += static_cast<double>(cost->critical_cycles);
  }
  Finding finding = subject.finding(
      costs,
      fmt::format("Each wave makes {:.0f} scratch accesses, which with their waits take {} of "
                  "its life.",
                  accesses, percent_text(costs.lifetime_pct)));
  finding.signal = "scratch_accesses_per_wave";
  finding.value = accesses;
  // The instructions themselves go too.
  finding.reachable = finding.at_stake += subject.share_of_time(issuing);
  finding.confidence = Confidence::kHigh;
  add_cites(finding.cites, subject.measures.occupancy.resources.scratch_bytes.cites());
  return finding;
}

}  // namespace kerf::advise
