#pragma once

#include <vector>

#include "kerf/base/files.h"
#include "kerf/evidence/launch.h"

namespace kerf::read {

/// rocprofv3's `*_kernel_stats.csv`.
std::vector<KernelTotal> read_kernel_stats(const Path& file);

}  // namespace kerf::read
