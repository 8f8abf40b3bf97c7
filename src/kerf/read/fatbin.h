#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kerf/base/files.h"
#include "kerf/evidence/compiled.h"

namespace kerf::read {

bool is_fatbin(std::string_view head);

/// Adds to `into` the kernels of the fatbins that lie end to end in `bytes`, as they do in a
/// `.nv_fatbin` section. Errors and citations name `into.file`. With `arch`, other GPUs' cubins
/// are not unpacked. Nothing in `into` refers to `bytes` afterwards.
void read_fatbins(std::string_view bytes, const std::optional<std::string>& arch, Compiled& into);

Compiled read_fatbin(const Path& path, const std::optional<std::string>& arch);

}  // namespace kerf::read
