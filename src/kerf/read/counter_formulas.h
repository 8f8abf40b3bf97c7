#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/evidence/counters.h"
#include "kerf/evidence/gpu.h"
#include "kerf/evidence/launch.h"

namespace kerf::read {

/// The profiler's spelling of a counter that a formula uses. Files hold thousands of others, which
/// are not kept.
std::optional<std::string> used_counter(std::string_view as_written);

/// Applies the GPU's formulas to the mean of each counter over the launches that have it.
/// `passes` holds the launches of one kernel, file by file.
Counters interpret_counters(const std::vector<std::vector<const Launch*>>& passes, const Gpu& gpu);

}  // namespace kerf::read
