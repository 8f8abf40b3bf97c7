#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kerf/evidence/compiled.h"
#include "kerf/evidence/loom.h"

namespace kerf::analyze {

struct LoomCut {
  const LoomConstraint* row;  ///< It has its name, unit, scope and units.
  uint64_t reduction;
};

/// The cuts that, made together, take an entry to a better tier.
struct LoomCliff {
  uint64_t current_tier = 0;
  uint64_t reported_tier = 0;  ///< The next one, as Loom counts.
  uint64_t tier = 0;           ///< What `cuts` reach.
  std::vector<LoomCut> cuts;
  /// 0 if the workgroup's size is unknown. Then the tier is unchecked, and the next three are 0.
  int64_t waves_per_workgroup = 0;
  int64_t workgroups = 0;
  int64_t workgroups_then = 0;
  double waves_then = 0;  ///< Per SIMD. It is below `tier` if whole workgroups leave slots empty.
  /// Why there are no cuts, though Loom gives some.
  std::string dead_end;
};

/// Absent if the report does not give enough; throws if it contradicts itself. `rows` are the
/// entry's constraints. `block_size` stands in for a workgroup size that the report lacks.
std::optional<LoomCliff> find_loom_cliff(const LoomEntry& entry, const CompiledKernel& kernel,
                                         const std::vector<const LoomConstraint*>& rows,
                                         std::optional<int64_t> block_size);

}  // namespace kerf::analyze
