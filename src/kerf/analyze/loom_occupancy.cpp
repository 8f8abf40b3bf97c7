#include "kerf/analyze/loom_occupancy.h"

#include <algorithm>

#include "kerf/stats/summary.h"
#include "kerf/target/occupancy.h"

namespace kerf::analyze {
namespace {

std::optional<int64_t> in_range(const LoomCount& count, uint64_t least) {
  if (!count || *count < least || *count > uint64_t{INT32_MAX}) return std::nullopt;
  return static_cast<int64_t>(*count);
}

std::string limiter_of(LoomResource resource) {
  if (resource == LoomResource::kVectorRegisters) return "registers";
  return resource == LoomResource::kLds ? "lds" : "scalar_registers";
}

std::vector<std::string> limiters_of(const LoomReport& report, const LoomEntry& entry) {
  std::vector<std::string> limiters;
  for (const LoomConstraint* row : report.constraints_of(entry)) {
    if (!row->limiting) continue;
    if (row->resource != LoomResource::kOther) {
      limiters.push_back(limiter_of(row->resource));
    } else {
      limiters.push_back(row->fixed ? "workgroup_slots" : row->name.value_or("unnamed"));
    }
  }
  if (!limiters.empty()) return limiters;
  if (entry.current_tier && *entry.current_tier == entry.max_waves_per_simd) return {"wave_slots"};
  if (entry.limiting_resource) return {limiter_of(*entry.limiting_resource)};
  return {};
}

int64_t resident_workgroups(const LoomReport& report, const LoomEntry& entry,
                            const CompiledKernel& kernel, const target::Placement& placement) {
  int64_t workgroups = workgroups_in_tier(placement, *kernel.compiler_waves_per_simd);
  // A tier is rounded up, so it overstates how many workgroups of a few waves the LDS holds.
  if (placement.waves_per_workgroup >= placement.simds) return workgroups;
  for (const LoomConstraint* row : report.constraints_of(entry)) {
    const std::optional<target::Pool> pool = loom_pool(*row, kernel);
    if (pool && row->per_workgroup)
      workgroups = std::min(workgroups, placement.workgroups_by(*pool));
  }
  return workgroups;
}

}  // namespace

std::optional<target::Placement> loom_placement(const CompiledKernel& kernel,
                                                std::optional<int64_t> block_size) {
  const target::Arch* arch = target::find_arch(kernel.arch);
  const int64_t threads = kernel.block_size.value_or(block_size.value_or(0));
  const int64_t wave_size = kernel.wave_size.value_or(arch == nullptr ? 0 : arch->wave_size);
  if (threads == 0 || wave_size == 0) return std::nullopt;
  return target::Placement{.waves_per_workgroup = stats::divide_up(threads, wave_size),
                           .simds = target::kSimdsPerDomain / (kernel.cu_mode ? 2 : 1)};
}

int64_t workgroups_in_tier(const target::Placement& placement, int64_t tier) {
  return tier * placement.simds / placement.waves_per_workgroup;
}

std::optional<target::Pool> loom_pool(const LoomConstraint& row, const CompiledKernel& kernel) {
  using target::Pool;
  const std::optional<int64_t> units = in_range(row.units, 0);
  const std::optional<int64_t> size = in_range(row.pool, 1);
  const std::optional<int64_t> granule = in_range(row.granule, 1);
  if (!units) return std::nullopt;
  if (size && granule) {
    return Pool{.scope = row.per_workgroup ? Pool::Scope::kWorkgroup : Pool::Scope::kWave,
                .units = *units,
                .size = *size,
                .granule = *granule};
  }
  const target::Arch* arch = target::find_arch(kernel.arch);
  const bool is_lds = row.resource == LoomResource::kLds;
  if (arch == nullptr || (!is_lds && row.resource != LoomResource::kVectorRegisters))
    return std::nullopt;
  const target::Footprint footprint{.wave_size = kernel.wave_size.value_or(0) == 64 ? 64 : 32,
                                    .cu_mode = kernel.cu_mode};
  Pool pool =
      target::placement_of(*arch, footprint).pools[is_lds ? target::kLdsPool : target::kVgprPool];
  pool.units = *units;
  return pool;
}

LoomCount most_waves_per_simd(const LoomEntry& entry, const CompiledKernel& kernel) {
  const target::Arch* arch = target::find_arch(kernel.arch);
  if (in_range(entry.max_waves_per_simd, 1)) return entry.max_waves_per_simd;
  return arch == nullptr ? std::nullopt : LoomCount(arch->max_waves_per_simd);
}

bool is_other_launch(const CompiledKernel& kernel, const LaunchChoice& launch) {
  return launch.dynamic_local_bytes.value_or(0) > 0 ||
         (launch.block_size && kernel.block_size && *launch.block_size != *kernel.block_size);
}

StaticOccupancy loom_occupancy(const LoomReport& report, const CompiledKernel& kernel,
                               const LaunchChoice& launch) {
  const Fact<int64_t>& tier = kernel.compiler_waves_per_simd;
  const auto explain = [&](StaticOccupancy& result, const OccupancyGap& gap) {
    result.compiler_waves_per_simd = tier ? std::optional(*tier) : std::nullopt;
    result.compiler_differs.clear();
    if (tier && result.waves_per_simd && *result.waves_per_simd != static_cast<double>(*tier))
      result.compiler_differs.push_back(gap);
  };
  if (is_other_launch(kernel, launch)) {
    StaticOccupancy result = static_occupancy(kernel, launch);
    explain(result, {"other_launch", "Loom's figure is for the launch that it compiled for"});
    return result;
  }

  const LoomEntry& entry = report.entry_at(kernel.cite);
  StaticOccupancy result{
      .block_size = kernel.block_size.value_or(launch.block_size.value_or(0)),
      .block_source = launch.block_size ? BlockSource::kOption : BlockSource::kKernel,
      .waves_per_simd = derive([](int64_t waves) { return static_cast<double>(waves); }, tier),
      .limiters = limiters_of(report, entry)};
  if (const Fact<uint64_t>& percent = entry.metrics[Metric::kOccupancyPercent])
    result.percent = static_cast<double>(*percent);
  if (const auto placement = loom_placement(kernel, launch.block_size); placement && tier) {
    result.workgroups = resident_workgroups(report, entry, kernel, *placement);
    result.waves_per_simd = {placement->waves_per_simd(*result.workgroups), Kind::kStatic,
                             tier.cites()};
  }
  explain(result,
          {"whole_workgroups", "Loom counts single waves, but a workgroup is placed whole"});
  if (!result.compiler_differs.empty()) {
    const LoomCount most = most_waves_per_simd(entry, kernel);
    result.percent =
        most ? std::optional(stats::percent(*result.waves_per_simd, *most)) : std::nullopt;
  }
  return result;
}

}  // namespace kerf::analyze
