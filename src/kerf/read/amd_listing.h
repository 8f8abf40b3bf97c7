#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kerf/base/files.h"
#include "kerf/evidence/compiled.h"

namespace kerf::read {

/// AMDGPU assembly, from a compiler or by hand.
bool is_amd_listing(const Path& path, std::string_view head);
/// `arch` also names the GPU of a listing that does not.
Compiled read_amd_listing(const Path& path, const std::optional<std::string>& arch);

}  // namespace kerf::read
