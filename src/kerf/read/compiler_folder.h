#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kerf/base/files.h"
#include "kerf/evidence/compiled.h"

namespace kerf::read {

/// Triton's cache or FlyDSL's ISA dumps: one kernel's folder, or the folder of those.
bool is_compiler_folder(const Path& path, std::string_view head);
Compiled read_compiler_folder(const Path& path, const std::optional<std::string>& arch);

/// One `.hsaco` or `.amdgcn` that has Triton's metadata beside it.
bool is_triton_file(const Path& path, std::string_view head);
Compiled read_triton_file(const Path& path, const std::optional<std::string>& arch);

}  // namespace kerf::read
