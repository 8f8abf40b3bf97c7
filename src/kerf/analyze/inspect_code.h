#pragma once

#include <cstddef>

#include "kerf/evidence/code.h"
#include "kerf/results/inspection.h"

namespace kerf::analyze {

/// Fills the kernel's `code`, `waits` and `expansions` from its AMD instructions. It keeps at most
/// `most_listed` each of loops, spill sites and source lines.
void inspect_code(Code code, size_t most_listed, InspectedKernel& kernel);

}  // namespace kerf::analyze
