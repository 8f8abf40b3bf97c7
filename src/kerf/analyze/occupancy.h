#pragma once

#include "kerf/evidence/kernel.h"
#include "kerf/results/occupancy.h"
#include "kerf/target/occupancy.h"

namespace kerf::analyze {

/// What limits resident waves, by the model and checked against the trace.
Occupancy assess_occupancy(const Kernel& kernel);

/// What one workgroup takes. Unknown parts count as nothing, and an unknown size as one wave a
/// SIMD.
target::Footprint footprint_of(const Kernel& kernel, const Resources& resources);

}  // namespace kerf::analyze
