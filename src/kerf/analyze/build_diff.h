#pragma once

#include <vector>

#include "kerf/results/build_diff.h"

namespace kerf::analyze {

/// Pairs functions by symbol and target, and their waits by counter and reason.
BuildDiff diff_builds(Build before, Build after, const std::vector<Gate>& gates,
                      bool across_compilers);

}  // namespace kerf::analyze
