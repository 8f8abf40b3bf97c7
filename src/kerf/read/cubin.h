#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kerf/base/files.h"
#include "kerf/evidence/compiled.h"

namespace kerf::read {

struct Cubin {
  std::string compiler;  ///< "ptxas 13.0.88"; empty if the cubin does not say.
  std::vector<CompiledKernel> kernels;
};

bool is_cubin(std::string_view head);

/// `place` has the file, and the member if the cubin is one of several.
Cubin parse_cubin(std::string_view bytes, const Citation& place);

Compiled read_cubin(const Path& path);

}  // namespace kerf::read
