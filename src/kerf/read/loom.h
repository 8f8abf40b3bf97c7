#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kerf/base/files.h"
#include "kerf/evidence/compiled.h"

namespace kerf::read {

/// A Loom compile report: bare, in a benchmark's sidecar, or in hrx's wrapper.
bool is_loom_report(const Path& path, std::string_view head);
Compiled read_loom_report(const Path& path, const std::optional<std::string>& arch);

}  // namespace kerf::read
