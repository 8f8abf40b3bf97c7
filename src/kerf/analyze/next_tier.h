#pragma once

#include <optional>

#include "kerf/results/inspection.h"
#include "kerf/target/nvidia.h"
#include "kerf/target/placement.h"

// The least cuts that make room for another workgroup, and all that then fits. Empty if none do.
namespace kerf::analyze {

std::optional<NextTier> find_next_tier(const target::Placement& placement);
std::optional<NextTier> find_next_tier(const target::Sm& sm, target::BlockFootprint block);

}  // namespace kerf::analyze
