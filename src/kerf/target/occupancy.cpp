#include "kerf/target/occupancy.h"

#include <algorithm>

#include "kerf/stats/summary.h"

namespace kerf::target {
namespace {

int64_t llvm_waves_by_slots_and_lds(const Placement& placement) {
  const Pool& lds = placement.pools[kLdsPool];
  return placement.waves_per_workgroup *
         std::min(placement.max_workgroups, lds.size / std::max<int64_t>(1, lds.units));
}

}  // namespace

Placement placement_of(const Arch& arch, const Footprint& footprint) {
  // Up to 100 scalar registers allow 8 waves, and any more allow 7. Later GPUs have no such limit.
  constexpr int64_t kSgprFile = 800;
  const bool sgprs_limit = arch.generation == Generation::kGfx9;
  const int64_t sgprs = sgprs_limit ? std::min(footprint.sgprs, kSgprFile / 7) : 0;
  // Wave64 on a wave32 machine takes two registers for each one it names.
  const int64_t halves = std::max<int64_t>(1, footprint.wave_size / arch.wave_size);
  const int64_t parts = footprint.cu_mode ? arch.cus_per_domain : 1;
  const int64_t simds = kSimdsPerDomain / parts;
  const int64_t waves = footprint.waves_per_workgroup;

  int64_t by_slots = simds * arch.max_waves_per_simd / waves;
  // The cap is on barrier resources, which a workgroup of one wave does not take.
  if (waves > 1) by_slots = std::min(by_slots, arch.workgroup_cap / parts);
  return {.waves_per_workgroup = waves,
          .simds = simds,
          .max_workgroups = by_slots,
          .pools = {{.name = "amdgpu.vgpr",
                     .units = std::max<int64_t>(1, footprint.vgprs),
                     .size = arch.vgpr_file / halves,
                     .granule = arch.vgpr_granule / halves},
                    {.name = "amdgpu.sgpr", .units = sgprs, .size = kSgprFile},
                    {.name = "amdgpu.lds",
                     .scope = Pool::Scope::kWorkgroup,
                     .units = footprint.lds_bytes,
                     .size = arch.lds_bytes / parts,
                     .granule = arch.lds_granule,
                     .most = arch.lds_bytes / arch.cus_per_domain}}};
}

int64_t llvm_waves_per_simd(const Arch& arch, const Footprint& footprint) {
  const Placement placement = placement_of(arch, footprint);
  int64_t waves = stats::divide_up(llvm_waves_by_slots_and_lds(placement), placement.simds);
  for (const AmdPool index : {kVgprPool, kSgprPool}) {
    const Pool& pool = placement.pools[index];
    if (pool.units > 0)
      waves = std::min(waves, pool.size / stats::round_up(pool.units, pool.granule));
  }
  return std::clamp<int64_t>(waves, 1, arch.max_waves_per_simd);
}

// LLVM takes the bound, unless workgroups of one wave do better. It then widens those as far as
// the wave slots allow.
int64_t llvm_waves_per_simd_up_to(const Arch& arch, const Footprint& bound) {
  Footprint smaller = bound;
  smaller.waves_per_workgroup = 1;
  const Placement singles = placement_of(arch, smaller);
  const int64_t workgroups = llvm_waves_by_slots_and_lds(singles);
  if (workgroups <= llvm_waves_by_slots_and_lds(placement_of(arch, bound)))
    return llvm_waves_per_simd(arch, bound);
  smaller.waves_per_workgroup =
      std::min(singles.max_workgroups / workgroups, bound.waves_per_workgroup);
  return llvm_waves_per_simd(arch, smaller);
}

int64_t WorkgroupLimits::least() const { return std::min({registers, lds, wave_slots}); }

WorkgroupLimits workgroup_limits(const Arch& arch, const Footprint& footprint) {
  const Placement placement = placement_of(arch, footprint);
  const auto by = [&](AmdPool pool) { return placement.workgroups_by(placement.pools[pool]); };
  // Scalar registers count only where they hold the kernel below the wave slots.
  const bool sgprs_bind = by(kSgprPool) < placement.max_workgroups;
  return {.registers = sgprs_bind ? std::min(by(kVgprPool), by(kSgprPool)) : by(kVgprPool),
          .lds = by(kLdsPool),
          .wave_slots = placement.max_workgroups};
}

int64_t lds_to_fit(const Arch& arch, int64_t workgroups) {
  const Placement placement = placement_of(arch, {});
  return placement.units_to_fit(placement.pools[kLdsPool], workgroups);
}

}  // namespace kerf::target
