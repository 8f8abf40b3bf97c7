#pragma once

#include "kerf/results/diff.h"

namespace kerf::analyze {

/// Adds what changed by cause, source line, occupancy and counter, and how the advice fared.
void explain_diff(Diff& diff);

}  // namespace kerf::analyze
