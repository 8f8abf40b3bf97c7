#include "kerf/target/placement.h"

#include <algorithm>
#include <limits>

#include "kerf/stats/summary.h"

namespace kerf::target {

int64_t Placement::workgroups_by(const Pool& pool) const {
  if (pool.most && pool.units > *pool.most) return 0;
  const int64_t taken = stats::round_up(pool.units, pool.granule);
  if (taken <= 0) return std::numeric_limits<int32_t>::max();
  const int64_t takers = pool.size / taken;
  return pool.scope == Pool::Scope::kWave ? simds * takers / waves_per_workgroup : takers;
}

int64_t Placement::units_to_fit(const Pool& pool, int64_t wanted) const {
  const int64_t takers = pool.scope == Pool::Scope::kWave
                             ? stats::divide_up(wanted * waves_per_workgroup, simds)
                             : wanted;
  const int64_t units = pool.size / takers / pool.granule * pool.granule;
  return std::min(units, pool.most.value_or(units));
}

int64_t Placement::workgroups() const {
  int64_t least = max_workgroups;
  for (const Pool& pool : pools) least = std::min(least, workgroups_by(pool));
  return least;
}

double Placement::waves_per_simd(int64_t resident_workgroups) const {
  return stats::share(resident_workgroups * waves_per_workgroup, simds);
}

std::optional<Tier> next_tier(const Placement& placement) {
  const int64_t wanted = placement.workgroups() + 1;
  if (wanted > placement.max_workgroups) return std::nullopt;
  Tier tier;
  Placement smaller = placement;
  for (size_t index = 0; index < placement.pools.size(); ++index) {
    const Pool& pool = placement.pools[index];
    if (placement.workgroups_by(pool) >= wanted) continue;
    const int64_t ceiling = placement.units_to_fit(pool, wanted);
    if (ceiling <= 0) return std::nullopt;
    tier.cuts.push_back({index, ceiling});
    smaller.pools[index].units = ceiling;
  }
  tier.workgroups = smaller.workgroups();
  tier.waves_per_simd = smaller.waves_per_simd(tier.workgroups);
  return tier;
}

}  // namespace kerf::target
