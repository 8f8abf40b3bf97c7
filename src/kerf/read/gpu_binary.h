#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kerf/base/files.h"
#include "kerf/evidence/compiled.h"

namespace kerf::read {

/// An AMD code object, an offload bundle, or a host program, object or library. Never a cubin.
bool is_gpu_binary(const Path& path, std::string_view head);
Compiled read_gpu_binary(const Path& path, const std::optional<std::string>& arch);

}  // namespace kerf::read
