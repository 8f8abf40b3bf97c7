#pragma once

#include <string>
#include <vector>

#include "kerf/target/gpus.h"

namespace kerf::target {

/// Hardware counters that can be collected in one run, by rocprofv3's names.
using CounterPass = std::vector<std::string>;

/// Each pass fits the counter slots of every block, and holds both sides of each ratio. On RDNA the
/// names differ from chip to chip, so keep only those that the profiler lists.
std::vector<CounterPass> counter_passes(const Arch& arch);

}  // namespace kerf::target
