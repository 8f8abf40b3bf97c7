#pragma once

#include <vector>

#include "kerf/base/files.h"
#include "kerf/evidence/gpu.h"

namespace kerf::read {

/// The GPUs in rocprofv3's `*_agent_info.csv`.
std::vector<Agent> read_agent_info(const Path& file);
/// The GPU in rocprof-compute's `sysinfo.csv`.
std::vector<Agent> read_system_info(const Path& file);

}  // namespace kerf::read
