#pragma once

#include <vector>

#include "kerf/results/inspection.h"

namespace kerf::advise {

/// Experiments that a kernel's resources and instructions suggest. The order ranks nothing.
std::vector<Suggestion> suggest(const InspectedKernel& kernel);

}  // namespace kerf::advise
