#pragma once

#include <string_view>

#include "kerf/base/files.h"
#include "kerf/evidence/compiled.h"

namespace kerf::read {

/// Looks past `head` too, because ptxas may run late in a long build.
bool is_ptxas_log(const Path& path, std::string_view head);

/// Reads what `ptxas -v` and `nvlink -v` printed, anywhere in a build's log.
Compiled read_ptxas_log(const Path& path);

}  // namespace kerf::read
