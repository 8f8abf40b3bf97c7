#pragma once

#include <vector>

#include "kerf/cli/command.h"
#include "kerf/workflow/compiled_input.h"

namespace kerf::cli {

/// `options`, followed by those of --arch, -D, -I, --kernel, --block and --dynamic-lds that it
/// lacks.
std::vector<Option> with_compile_options(std::vector<Option> options);
workflow::CompileOptions compile_options(const Arguments& arguments);

}  // namespace kerf::cli
