#pragma once

#include <vector>

#include "kerf/workflow/load.h"

// Compiler output as an input of a report.
namespace kerf::workflow {

/// Finds the profiled kernel in `builds`, whose exact resources then replace the profiler's.
void add_build(const Input& input, const std::vector<Path>& builds, Examined& examined,
               std::vector<Check>& checks);

/// With no profile, examines the kernel that `kerf inspect` would list first.
Examined examine_builds(const Input& input, const std::vector<Path>& builds);

}  // namespace kerf::workflow
