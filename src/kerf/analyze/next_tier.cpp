#include "kerf/analyze/next_tier.h"

#include "kerf/stats/summary.h"

namespace kerf::analyze {

using target::Placement;
using target::Pool;

std::optional<NextTier> find_next_tier(const Placement& placement) {
  const std::optional<target::Tier> tier = target::next_tier(placement);
  if (!tier) return std::nullopt;
  NextTier next{tier->workgroups, tier->waves_per_simd};
  for (const auto& [index, ceiling] : tier->cuts) {
    const Pool& pool = placement.pools[index];
    const bool is_memory = pool.scope == Pool::Scope::kWorkgroup;
    next.cuts.push_back({pool.name, is_memory ? "bytes" : "registers",
                         is_memory ? "workgroup" : "subgroup", pool.units, ceiling});
  }
  return next;
}

std::optional<NextTier> find_next_tier(const target::Sm& sm, target::BlockFootprint block) {
  const target::BlockLimits limits = target::block_limits(sm, block);
  const int64_t wanted = limits.least() + 1;
  NextTier next;
  const auto cut = [&](int64_t& units, int64_t ceiling, const char* name, const char* unit,
                       const char* scope) {
    next.cuts.push_back({name, unit, scope, units, ceiling});
    units = ceiling;
  };
  if (limits.registers < wanted)
    cut(block.registers, target::registers_to_fit(block, wanted), "nvidia.registers", "registers",
        "thread");
  if (limits.shared < wanted)
    cut(block.shared_bytes, target::shared_to_fit(sm, wanted), "nvidia.shared", "bytes",
        "workgroup");
  if (limits.barriers < wanted)
    cut(block.barriers, target::barriers_to_fit(sm, wanted), "nvidia.barriers", "barriers",
        "workgroup");
  next.workgroups = target::block_limits(sm, block).least();
  next.waves_per_simd = stats::share(target::warps_per_sm(sm, block), target::Sm::kPartitions);
  return next.workgroups >= wanted ? std::optional(next) : std::nullopt;
}

}  // namespace kerf::analyze
