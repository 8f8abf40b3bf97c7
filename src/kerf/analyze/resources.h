#pragma once

#include "kerf/evidence/kernel.h"
#include "kerf/results/occupancy.h"

namespace kerf::analyze {

/// Registers, LDS and scratch, from the code and the profiler's record together.
Resources find_resources(const Kernel& kernel);

}  // namespace kerf::analyze
