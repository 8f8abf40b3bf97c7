#pragma once

#include <string>
#include <vector>

#include "kerf/base/files.h"
#include "kerf/simt/program.h"

namespace kerf::workflow {

/// The kernel templates in `source` that none of `kernels` is an instance of. It goes by the file's
/// text, so it misses one that a macro or a header defines, and heeds no `#if`.
std::vector<std::string> unused_templates(const Path& source,
                                          const std::vector<simt::Program>& kernels);

}  // namespace kerf::workflow
