#pragma once

#include "kerf/base/files.h"
#include "kerf/evidence/launch.h"

namespace kerf::read {

/// rocprofv3's `*_kernel_trace.csv`, in the present layout or that of 2024.
LaunchTable read_kernel_trace(const Path& file);

}  // namespace kerf::read
