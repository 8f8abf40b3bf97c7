#pragma once

#include "kerf/results/build_diff.h"

namespace kerf::analyze {

/// Fills `worse` and `unjudged` from the diff's functions and gates.
void apply_gates(BuildDiff& diff);

}  // namespace kerf::analyze
