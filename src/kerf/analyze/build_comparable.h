#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kerf/results/build_diff.h"

namespace kerf::analyze {

/// Why two builds cannot be compared, if they cannot. Lesser differences go into `warnings`.
std::optional<std::string> why_not_comparable(const Build& before, const Build& after,
                                              bool across_compilers,
                                              std::vector<std::string>& warnings);

}  // namespace kerf::analyze
