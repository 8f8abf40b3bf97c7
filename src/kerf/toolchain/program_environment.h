#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "kerf/base/files.h"

namespace kerf::toolchain {

/// The variables that the user's program is profiled with. FlyDSL and Triton compile into
/// `compile_cache`, with line tables. `gpu` counts among the GPUs that are visible to kerf.
std::map<std::string, std::string> program_environment(const Path& compile_cache,
                                                       std::optional<int64_t> gpu);

}  // namespace kerf::toolchain
