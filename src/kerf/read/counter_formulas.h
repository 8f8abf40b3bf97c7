#pragma once

#include <string_view>
#include <vector>

#include "kerf/evidence/counters.h"
#include "kerf/evidence/gpu.h"
#include "kerf/evidence/launch.h"

namespace kerf::read {

/// Whether a formula uses this counter. Files hold thousands of others, which are not kept.
bool is_used_counter(std::string_view name);

/// Applies the GPU's formulas to the mean of each counter over the launches that have it.
/// `passes` holds the launches of one kernel, file by file.
Counters interpret_counters(const std::vector<std::vector<const Launch*>>& passes, const Gpu& gpu);

}  // namespace kerf::read
