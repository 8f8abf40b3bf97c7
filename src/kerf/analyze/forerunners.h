#pragma once

#include <map>
#include <memory>
#include <vector>

#include "kerf/results/build_diff.h"

namespace kerf::analyze {

/// Removed functions, with one standing for all that a gate cannot tell apart.
using Forerunners = std::vector<const BuiltFunction*>;

/// A new parameter or template argument changes a kernel's symbol. This gives, for each added
/// function that has any, the removed ones that it may replace. It points into `pairs`.
std::map<const BuiltFunction*, std::shared_ptr<const Forerunners>> find_forerunners(
    const std::vector<Paired<BuiltFunction>>& pairs);

}  // namespace kerf::analyze
