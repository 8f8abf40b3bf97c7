#pragma once

#include <optional>

#include "kerf/evidence/compiled.h"
#include "kerf/evidence/kernel.h"
#include "kerf/results/advice.h"

namespace kerf::analyze {

struct BuildMatch {
  const CompiledKernel* kernel = nullptr;
  std::optional<Check> check;  ///< Why there is none.
};

/// Finds the build of a profiled kernel: by name and GPU, and where both have code, by that too.
BuildMatch match_build(const Kernel& profiled, const Compiled& compiled);

}  // namespace kerf::analyze
