#pragma once

#include "kerf/analyze/static_occupancy.h"
#include "kerf/evidence/compiled.h"
#include "kerf/evidence/loom.h"
#include "kerf/results/inspection.h"

namespace kerf::analyze {

/// Gathers what a report's tables say of one of its kernels.
InspectedKernel loom_kernel(const LoomReport& report, const CompiledKernel& kernel,
                            const LaunchChoice& launch);

}  // namespace kerf::analyze
