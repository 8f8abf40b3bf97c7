#pragma once

#include <vector>

#include "kerf/base/files.h"
#include "kerf/results/build_diff.h"
#include "kerf/workflow/compiled_input.h"

namespace kerf::workflow {

struct BuildDiffOptions {
  CompileOptions compile;
  std::vector<Gate> gates;
  bool across_compilers = false;
};

/// Whether a diff of the two is one of compiler output. Throws if the other side is a profile.
/// `intended` decides where a side is neither, so that its error is about the right formats.
bool are_builds(const Path& before, const Path& after, bool intended);

BuildDiff diff_builds(const Path& before, const Path& after, const BuildDiffOptions& options);

}  // namespace kerf::workflow
