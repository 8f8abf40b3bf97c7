#pragma once

#include <vector>

#include "kerf/evidence/gpu.h"
#include "kerf/evidence/launch.h"

namespace kerf {

/// What the files around a trace say of the whole run. The most relevant entries come first.
struct Capture {
  std::vector<Agent> agents;
  std::vector<LaunchTable> tables;
  std::vector<KernelTotal> totals;
};

}  // namespace kerf
