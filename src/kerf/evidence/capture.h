#pragma once

#include <string>
#include <vector>

#include "kerf/evidence/gpu.h"
#include "kerf/evidence/launch.h"

namespace kerf {

struct Conditions {
  std::string profiler_version;
  std::string date;
};

/// What the files around a trace say of the whole run. The most relevant entries come first.
struct Capture {
  std::vector<Agent> agents;
  std::vector<LaunchTable> tables;
  std::vector<KernelTotal> totals;
  Conditions conditions;
};

}  // namespace kerf
