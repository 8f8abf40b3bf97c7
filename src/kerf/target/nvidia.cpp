#include "kerf/target/nvidia.h"

#include <algorithm>
#include <array>

namespace kerf::target {
namespace {

constexpr int64_t kKiB = 1024;

// Warps, blocks, shared and reserved bytes, and the register file's size are from libcu++'s
// cuda/__device/arch_traits.h. Granules and barriers are those that CUDA 13.0's occupancy
// calculator applies. sm_101 is what CUDA 12 called sm_110.
constexpr auto kSms = std::to_array<Sm>({
    // name, warps, blocks, shared, granule, reserved, barriers
    {"sm_75", 32, 16, 64 * kKiB, 256, 0, 0},
    {"sm_80", 64, 32, 164 * kKiB, 128, kKiB, 0},
    {"sm_86", 48, 16, 100 * kKiB, 128, kKiB, 0},
    {"sm_87", 48, 16, 164 * kKiB, 128, kKiB, 0},
    {"sm_88", 48, 16, 100 * kKiB, 128, kKiB, 0},
    {"sm_89", 48, 24, 100 * kKiB, 128, kKiB, 0},
    {"sm_90", 64, 32, 228 * kKiB, 128, kKiB, 64},
    {"sm_100", 64, 32, 228 * kKiB, 128, kKiB, 64},
    {"sm_101", 48, 24, 228 * kKiB, 128, kKiB, 24},
    {"sm_103", 64, 32, 228 * kKiB, 128, kKiB, 64},
    {"sm_110", 48, 24, 228 * kKiB, 128, kKiB, 24},
    {"sm_120", 48, 24, 100 * kKiB, 128, kKiB, 24},
    {"sm_121", 48, 24, 100 * kKiB, 128, kKiB, 24},
});

/// A partition's share of 65,536 registers, for each lane.
constexpr int64_t kLaneRegisters = 65536 / Sm::kPartitions / Sm::kWarpSize;
constexpr int64_t kRegisterGranule = 8;
constexpr int64_t kMaxBlockBarriers = 16;

int64_t round_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }
int64_t round_down(int64_t value, int64_t unit) { return value / unit * unit; }

}  // namespace

std::span<const Sm> all_sms() { return kSms; }

const Sm* find_sm(std::string_view name) {
  if (name.ends_with('a') || name.ends_with('f')) name.remove_suffix(1);
  const auto found = std::ranges::find(kSms, name, &Sm::name);
  return found == kSms.end() ? nullptr : &*found;
}

int64_t BlockLimits::least() const {
  return std::min({registers, shared, warp_slots, block_slots, barriers});
}

BlockLimits block_limits(const Sm& sm, const BlockFootprint& block) {
  const int64_t warps = std::max<int64_t>(block.warps(), 1);
  BlockLimits limits;
  limits.block_slots = sm.max_blocks;
  limits.warp_slots = block.threads > Sm::kMaxBlockSize ? 0 : sm.max_warps / warps;
  if (const int64_t registers = round_up(block.registers, kRegisterGranule); registers > 0) {
    // A warp's registers all come from one partition, so each rounds down by itself.
    const bool too_many = registers > round_up(Sm::kMaxThreadRegisters, kRegisterGranule);
    limits.registers = too_many ? 0 : kLaneRegisters / registers * Sm::kPartitions / warps;
  }
  if (const int64_t shared = block.shared_bytes + sm.reserved_shared_bytes; shared > 0)
    limits.shared = sm.shared_bytes / round_up(shared, sm.shared_granule);
  if (sm.barriers > 0 && block.barriers > 0) limits.barriers = sm.barriers / block.barriers;
  return limits;
}

int64_t warps_per_sm(const Sm& sm, const BlockFootprint& block) {
  return block_limits(sm, block).least() * block.warps();
}

int64_t registers_to_fit(const BlockFootprint& block, int64_t blocks) {
  const int64_t warps = std::max<int64_t>(blocks * block.warps(), 1);
  const int64_t in_fullest_partition = round_up(warps, Sm::kPartitions) / Sm::kPartitions;
  return std::min(round_down(kLaneRegisters / in_fullest_partition, kRegisterGranule),
                  Sm::kMaxThreadRegisters);
}

int64_t shared_to_fit(const Sm& sm, int64_t blocks) {
  const int64_t each =
      round_down(sm.shared_bytes / std::max<int64_t>(blocks, 1), sm.shared_granule);
  return std::max<int64_t>(each - sm.reserved_shared_bytes, 0);
}

int64_t barriers_to_fit(const Sm& sm, int64_t blocks) {
  if (sm.barriers == 0) return kMaxBlockBarriers;
  return std::min(sm.barriers / std::max<int64_t>(blocks, 1), kMaxBlockBarriers);
}

}  // namespace kerf::target
