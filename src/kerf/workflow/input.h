#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kerf/base/files.h"
#include "kerf/workflow/compiled_input.h"

namespace kerf::workflow {

/// Profiler output, and which kernel in it to look at.
struct Input {
  std::vector<Path> paths;
  std::optional<std::string> tag;
  std::optional<std::string> kernel;  ///< A regular expression, or a piece of the name.
  std::optional<int64_t> dispatch;
  std::optional<std::string> arch;  ///< An architecture or a product, in place of the recorded one.
  bool arch_is_fallback = false;    ///< It then only adds to what the capture records.
  std::vector<Path> source_roots;
  std::optional<double> measured_us;  ///< The user's own timing of the operation.
  std::optional<std::string> ncu;     ///< The program that reads a `.ncu-rep`.

  /// For compiler output and source among the paths. `arch` and `kernel` above replace its own.
  CompileOptions compile;
};

}  // namespace kerf::workflow
