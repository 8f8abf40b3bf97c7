#include <fmt/format.h>

#include "kerf/advise/rules.h"
#include "kerf/base/text.h"

namespace kerf::advise {

Outcome store_drain(const Subject& subject) {
  // An atomic can be neither widened nor made before its sum is complete.
  const Tally waits = subject.tally([&](const Cost& cost) {
    return (cost.cause == Cause::kStoreDrain || cost.cause == Cause::kGlobalStore) &&
           !subject.is_spill(cost.producer) && !subject.instruction(cost.producer).atomic;
  });
  if (waits.empty()) return Clear{"no wave waits for a plain store"};

  // The last store of the last wave must drain whatever is done.
  double stores = 0;
  for (uint32_t row = 0; row < subject.code().rows.size(); ++row) {
    if (subject.instruction(row).writes_memory()) stores += subject.executions_per_wave(row);
  }
  const Occupancy& occupancy = subject.measures.occupancy;
  const bool waves_queue = occupancy.measured && !occupancy.measured->single_round;
  if (stores < 2 && !waves_queue && waits.largest().cause == Cause::kStoreDrain) {
    return Clear{"each wave makes one store, and no wave waits for its slot"};
  }
  Finding finding = subject.lifetime_finding(
      waits, fmt::format("Waves spend {} of their life waiting for their stores to finish.",
                         percent_text(waits.lifetime_pct)));
  if (!waves_queue) {
    finding.reachable /= 2;
    finding.confidence = Confidence::kLow;
  }
  return finding;
}

}  // namespace kerf::advise
