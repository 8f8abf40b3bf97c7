#include "kerf/target/occupancy.h"

#include <algorithm>
#include <limits>

#include "kerf/stats/summary.h"

namespace kerf::target {
namespace {

struct RegisterFile {
  int64_t size;
  int64_t granule;
};

// Wave64 on a wave32 machine takes two registers for each one it names.
RegisterFile register_file(const Arch& arch, const Footprint& footprint) {
  const int64_t halves = std::max<int64_t>(1, footprint.wave_size / arch.wave_size);
  return {arch.vgpr_file / halves, arch.vgpr_granule / halves};
}

}  // namespace

int64_t WorkgroupLimits::least() const { return std::min({registers, lds, wave_slots}); }

WorkgroupLimits workgroup_limits(const Arch& arch, const Footprint& footprint) {
  constexpr int64_t kSgprsForFullOccupancy = 100;
  constexpr int64_t kNoLimit = std::numeric_limits<int32_t>::max();
  const int64_t waves = footprint.waves_per_workgroup;
  const auto [file, granule] = register_file(arch, footprint);

  int64_t waves_by_registers =
      file / stats::round_up(std::max<int64_t>(1, footprint.vgprs), granule);
  if (arch.generation == Generation::kGfx9 && footprint.sgprs > kSgprsForFullOccupancy) {
    waves_by_registers = std::min<int64_t>(waves_by_registers, 7);
  }
  int64_t by_slots = int64_t{kSimdsPerDomain} * arch.max_waves_per_simd / waves;
  // The cap is on barrier resources, which a workgroup of one wave does not take.
  if (waves > 1) by_slots = std::min<int64_t>(by_slots, arch.workgroup_cap);
  return {.registers = kSimdsPerDomain * waves_by_registers / waves,
          .lds = footprint.lds_bytes == 0
                     ? kNoLimit
                     : arch.lds_bytes / stats::round_up(footprint.lds_bytes, arch.lds_granule),
          .wave_slots = by_slots};
}

int64_t vgprs_to_fit(const Arch& arch, const Footprint& footprint, int64_t workgroups) {
  const auto [file, granule] = register_file(arch, footprint);
  const int64_t waves =
      stats::divide_up(workgroups * footprint.waves_per_workgroup, kSimdsPerDomain);
  Footprint smaller = footprint;
  smaller.vgprs = file / waves / granule * granule;
  return workgroup_limits(arch, smaller).registers >= workgroups ? smaller.vgprs : 0;
}

int64_t lds_to_fit(const Arch& arch, int64_t workgroups) {
  return arch.lds_bytes / workgroups / arch.lds_granule * arch.lds_granule;
}

}  // namespace kerf::target
