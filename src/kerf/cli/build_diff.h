#pragma once

#include "kerf/base/files.h"
#include "kerf/cli/command.h"

namespace kerf::cli {

/// `kerf diff` on two compiler inputs.
Outcome run_build_diff(const Arguments& arguments, const Path& before, const Path& after);
/// Throws if an option was given that only such a diff takes.
void refuse_build_options(const Arguments& arguments);

}  // namespace kerf::cli
