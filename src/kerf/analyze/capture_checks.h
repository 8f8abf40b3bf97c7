#pragma once

#include <vector>

#include "kerf/evidence/capture.h"
#include "kerf/evidence/kernel.h"
#include "kerf/results/advice.h"

namespace kerf::analyze {

/// Whether a capture's files are whole and of one run. `group`, of `table`, holds the kernel's
/// launches; either may be null.
std::vector<Check> check_capture(const Capture& capture, const LaunchTable* table,
                                 const LaunchGroup* group, const Kernel& kernel);

}  // namespace kerf::analyze
