#pragma once

#include <optional>
#include <string>

#include "kerf/base/files.h"
#include "kerf/evidence/compiled.h"

namespace kerf::read {

/// Whether a file, or a compile cache folder, is compiler output. Tells by content, and quickly.
bool is_compiled(const Path& path);

/// With `arch`, a file that holds several GPUs' code need give only that one's.
Compiled read_compiled(const Path& path, const std::optional<std::string>& arch);

}  // namespace kerf::read
