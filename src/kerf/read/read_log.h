#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kerf/base/files.h"
#include "kerf/evidence/inputs.h"

namespace kerf::read {

/// Runs `read` on a file that a report can do without, and logs it as used or as skipped.
void read_or_skip(const Path& file, const std::string& role, InputLog& log,
                  const std::function<void()>& read);

}  // namespace kerf::read
