#pragma once

#include <cstdint>
#include <optional>

#include "kerf/analyze/static_occupancy.h"
#include "kerf/evidence/compiled.h"
#include "kerf/evidence/loom.h"
#include "kerf/results/inspection.h"
#include "kerf/target/placement.h"

// The report's own tiers and pools decide here, and kerf's table only fills gaps: the target may be
// a family that the table lacks, and granules differ between releases of Loom.
namespace kerf::analyze {

/// With no pools. Absent if the workgroup's size is unknown; `block_size` stands in for it.
std::optional<target::Placement> loom_placement(const CompiledKernel& kernel,
                                                std::optional<int64_t> block_size);
int64_t workgroups_in_tier(const target::Placement& placement, int64_t tier);
std::optional<target::Pool> loom_pool(const LoomConstraint& row, const CompiledKernel& kernel);
LoomCount most_waves_per_simd(const LoomEntry& entry, const CompiledKernel& kernel);

/// Whether the launch is not the one that the report's tiers are for.
bool is_other_launch(const CompiledKernel& kernel, const LaunchChoice& launch);
/// Loom's tier, cut down to whole workgroups; for another launch, kerf's own model.
StaticOccupancy loom_occupancy(const LoomReport& report, const CompiledKernel& kernel,
                               const LaunchChoice& launch);

}  // namespace kerf::analyze
