#pragma once

#include "kerf/evidence/loom.h"

namespace kerf::read {

/// Fills every table from `report.source`.
void read_loom_tables(LoomReport& report);

}  // namespace kerf::read
