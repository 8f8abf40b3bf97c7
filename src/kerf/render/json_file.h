#pragma once

#include "kerf/base/files.h"
#include "kerf/render/json.h"

namespace kerf::render {

/// As `write_file` of its text, which is never held whole.
void write_json_file(const Path& path, const Json& json);

}  // namespace kerf::render
