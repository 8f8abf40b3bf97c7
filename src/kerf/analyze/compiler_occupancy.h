#pragma once

#include "kerf/evidence/compiled.h"
#include "kerf/results/inspection.h"
#include "kerf/target/occupancy.h"

namespace kerf::analyze {

/// Adds the figure that the compiler printed, or that LLVM would print, and why kerf's differs.
void compare_with_compiler(const CompiledKernel& kernel, const target::Arch& arch,
                           const target::Footprint& launched, StaticOccupancy& occupancy);

}  // namespace kerf::analyze
