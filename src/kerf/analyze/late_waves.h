#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "kerf/evidence/cause.h"

namespace kerf::analyze {

/// One wave's passage through a barrier.
struct BarrierVisit {
  int64_t arrival = 0;
  int64_t release = 0;
  int64_t cu = 0;
  uint32_t ordinal = 0;  ///< How many barriers the wave had passed.
  uint32_t row = 0;
  ByCause<uint32_t> since_last;  ///< Its cycles since the barrier before, or since its start.
};

/// Cycles spent waiting for the last wave, by what made it last.
struct Lateness {
  ByCause<double> by_cause;
  double late_start = 0;
};

/// Adds one shader engine's visits to `by_row`. Reorders them.
void add_lateness(std::vector<BarrierVisit>& visits, std::map<uint32_t, Lateness>& by_row);

}  // namespace kerf::analyze
