#pragma once

#include <string>
#include <vector>

#include "kerf/base/files.h"
#include "kerf/evidence/code.h"
#include "kerf/evidence/inputs.h"
#include "kerf/evidence/trace.h"

namespace kerf::read {

/// Reads all of a `ui_output_*` folder but its code, and opens its waves. `wave_files` are the
/// sorted names of those in the folder.
Trace read_trace_folder(const Path& folder, std::vector<std::string> wave_files, const Code& code,
                        InputLog& log);

}  // namespace kerf::read
