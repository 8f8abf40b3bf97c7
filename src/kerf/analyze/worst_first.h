#pragma once

#include "kerf/results/inspection.h"

namespace kerf::analyze {

/// Orders kernels by whether they fit at all, spills, private memory, then low occupancy, and their
/// suggestions likewise. Ties keep their order, and so does everything from a Loom report.
void put_worst_first(Inspection& inspection);

}  // namespace kerf::analyze
