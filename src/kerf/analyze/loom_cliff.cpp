#include "kerf/analyze/loom_cliff.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "kerf/analyze/loom_occupancy.h"

namespace kerf::analyze {
namespace {

using Rows = std::vector<const LoomConstraint*>;

// Far above any GPU's, and low enough that products of tiers and sizes cannot overflow.
constexpr uint64_t kMostTier = uint64_t{1} << 20;

bool describes_usage(const LoomConstraint& row) {
  return row.name && row.unit && row.scope && row.units;
}

std::optional<std::vector<LoomCut>> reported_cuts(const Rows& rows, uint64_t limiting_count) {
  Rows limiting = rows;
  std::erase_if(limiting, [](const LoomConstraint* row) { return !row->limiting; });
  if (limiting.size() != limiting_count) return std::nullopt;
  std::vector<LoomCut> cuts;
  std::set<LoomText> names;
  for (const LoomConstraint* row : limiting) {
    if (!describes_usage(*row) || !row->reduction) return std::nullopt;
    if (row->reduction > row->units)
      throw loom_fault(row->source, "the reduction is more than the units in use");
    if (row->name == "" || !names.insert(row->name).second)
      throw loom_fault(row->source, "a limiting resource's name is empty or repeated");
    if (row->reduction == 0U)
      throw loom_fault(row->source, "a limiting resource needs a reduction above 0");
    cuts.push_back({row, row->reduction.value_or(0)});
  }
  return cuts;
}

/// Replaces the cuts by those that let one more workgroup in. Returns why none do, or nothing.
std::string cut_for_next_workgroup(const Rows& rows, const CompiledKernel& kernel,
                                   const target::Placement& placement, LoomCliff& cliff) {
  cliff.cuts.clear();
  for (const LoomConstraint* row : rows) {
    if (row->never_limits || (!row->limiting && row->own_tier >= cliff.tier)) continue;
    const std::string name = row->name.value_or("a resource");
    if (row->fixed) return name + " allows no further workgroup";
    const std::optional<target::Pool> pool = loom_pool(*row, kernel);
    if (!pool || !describes_usage(*row))
      return "the report does not say how far " + name + " must shrink for another workgroup";
    const int64_t ceiling = placement.units_to_fit(*pool, cliff.workgroups_then);
    if (ceiling <= 0) return "no cut of " + name + " makes room for another workgroup";
    if (pool->units > ceiling)
      cliff.cuts.push_back({row, static_cast<uint64_t>(pool->units - ceiling)});
  }
  return cliff.cuts.empty() ? "the report's pools do not explain its tier" : "";
}

}  // namespace

std::optional<LoomCliff> find_loom_cliff(const LoomEntry& entry, const CompiledKernel& kernel,
                                         const Rows& rows, std::optional<int64_t> block_size) {
  if (!entry.current_tier || !entry.next_tier || !entry.limiting_count) return std::nullopt;
  if (*entry.next_tier <= *entry.current_tier || *entry.limiting_count == 0) return std::nullopt;
  std::optional<std::vector<LoomCut>> cuts = reported_cuts(rows, *entry.limiting_count);
  if (!cuts) return std::nullopt;
  LoomCliff cliff{*entry.current_tier, *entry.next_tier, *entry.next_tier, std::move(*cuts)};

  const std::optional<target::Placement> placement = loom_placement(kernel, block_size);
  if (!placement || cliff.tier > kMostTier) return cliff;
  cliff.waves_per_workgroup = placement->waves_per_workgroup;
  cliff.workgroups = workgroups_in_tier(*placement, static_cast<int64_t>(cliff.current_tier));
  cliff.workgroups_then = workgroups_in_tier(*placement, static_cast<int64_t>(cliff.tier));
  const bool gains = cliff.workgroups_then > cliff.workgroups;
  if (!gains) cliff.workgroups_then = cliff.workgroups + 1;
  cliff.waves_then = placement->waves_per_simd(cliff.workgroups_then);
  if (gains) return cliff;

  cliff.tier = static_cast<uint64_t>(std::ceil(cliff.waves_then));
  cliff.dead_end = cliff.tier > most_waves_per_simd(entry, kernel).value_or(kMostTier)
                       ? "the wave slots hold no further workgroup"
                       : cut_for_next_workgroup(rows, kernel, *placement, cliff);
  if (!cliff.dead_end.empty()) cliff.cuts.clear();
  return cliff;
}

}  // namespace kerf::analyze
