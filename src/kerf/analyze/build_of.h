#pragma once

#include "kerf/analyze/static_occupancy.h"
#include "kerf/evidence/compiled.h"
#include "kerf/results/build_diff.h"
#include "kerf/results/inspection.h"

namespace kerf::analyze {

/// From the inspection of one input. `targets` is left to the caller.
Build build_of(const Inspection& inspection);
/// The same from a Loom report. Throws if its functions or waits cannot be told apart.
Build loom_build_of(const Compiled& compiled, const LaunchChoice& launch);

}  // namespace kerf::analyze
