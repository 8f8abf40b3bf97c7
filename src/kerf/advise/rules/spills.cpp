#include <fmt/format.h>

#include "kerf/advise/removal.h"
#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome spills(const Subject& subject) {
  const Fact<int64_t>& scratch_bytes = subject.measures.occupancy.resources.scratch_bytes;
  const Tally costs = subject.tally([&](const Cost& cost) {
    const uint32_t row = cost.has_producer() ? cost.producer : cost.row;
    // An array whose descriptor happens to be in s[0:3] looks the same as buffer scratch.
    const bool is_array =
        scratch_bytes.value_or(1) == 0 && subject.instruction(row).text.starts_with("buffer_");
    return subject.is_spill(row) && !is_array;
  });
  if (costs.empty()) return Clear{"no scratch access runs"};

  double accesses = 0;
  double issuing = 0;
  for (const Cost* cost : costs.costs) {
    if (cost->cause != Cause::kExecuting) continue;
    accesses += subject.executions_per_wave(cost->row);
    issuing += static_cast<double>(cost->critical_cycles);
  }
  const auto is_spill = [&](uint32_t row) { return subject.is_spill(row); };
  if (subject.has_counts())
    accesses = stats::share(executions_of(subject, is_spill), subject.traced().timeline.waves());
  Finding finding = subject.lifetime_finding(
      costs,
      fmt::format("Each wave makes {:.0f} scratch accesses, which with their waits take {} of "
                  "its life.",
                  accesses, percent_text(costs.lifetime_pct)));
  finding.signal = "scratch_accesses_per_wave";
  finding.value = accesses;
  // The instructions themselves go too.
  finding.reachable = finding.at_stake += subject.share_of_time(issuing);
  if (subject.has_counts()) {
    set_relief(subject,
               relief_of(subject,
                         [&](uint32_t row) { return is_spill(row) ? Removal::all() : Removal(); }),
               finding);
  }
  finding.confidence = Confidence::kHigh;
  add_cites(finding.cites, scratch_bytes.cites());
  return finding;
}

}  // namespace kerf::advise
