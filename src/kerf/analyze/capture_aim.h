#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kerf/evidence/launch.h"
#include "kerf/results/capture_record.h"

namespace kerf::analyze {

/// The launch of a shape that is traced by default: caches are full and clocks are up by then, and
/// a benchmark that loops for a set time still reaches it under the profiler.
inline constexpr int64_t kWarmLaunch = 6;
inline constexpr int64_t kCountedLaunches = 3;

/// Chooses a launch from the kernel traces of one run, a table for each process and one launch at
/// least. By default it is a warm one of the costliest kernel and shape that is not a helper.
/// `launch` counts the launches under the kernel's name, from 1.
CaptureAim aim_capture(const std::vector<LaunchTable>& tables,
                       const std::optional<std::string>& kernel, std::optional<int64_t> launch);

}  // namespace kerf::analyze
