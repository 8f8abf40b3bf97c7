#include "kerf/analyze/static_occupancy.h"

#include <algorithm>
#include <utility>

#include "kerf/analyze/compiler_occupancy.h"
#include "kerf/analyze/next_tier.h"
#include "kerf/stats/summary.h"

namespace kerf::analyze {
namespace {

using target::Placement;

std::pair<int64_t, BlockSource> choose_block(const CompiledKernel& kernel,
                                             const LaunchChoice& launch) {
  // HIP and CUDA write the largest size for a kernel that names none, so that bound says nothing.
  constexpr int64_t kLargest = 1024;
  constexpr int64_t kUsual = 256;
  if (launch.block_size) return {*launch.block_size, BlockSource::kOption};
  if (const int64_t size = kernel.block_size.value_or(0); size > 0 && size <= kLargest)
    return {size, BlockSource::kKernel};
  if (const int64_t bound = kernel.max_block_size.value_or(0); bound > 0 && bound < kLargest)
    return {bound, BlockSource::kBound};
  return {kUsual, BlockSource::kAssumed};
}

std::optional<Unknown> find_missing(const CompiledKernel& kernel) {
  for (const Fact<int64_t>* need : {&kernel.vector_registers, &kernel.local_bytes}) {
    if (!*need) return Unknown{need->why()};
    if (**need < 0 || **need > INT32_MAX) return Unknown{"its resource counts are out of range"};
  }
  return std::nullopt;
}

void set_waves(const CompiledKernel& kernel, double waves, int64_t most, StaticOccupancy& result) {
  const bool guessed =
      result.block_source == BlockSource::kBound || result.block_source == BlockSource::kAssumed;
  result.waves_per_simd = {waves, guessed ? Kind::kEstimated : Kind::kStatic, {kernel.cite}};
  result.percent = stats::percent(waves, most);
}

std::vector<std::string> find_limiters(const Placement& placement, const target::Arch& arch) {
  const int64_t workgroups = placement.workgroups();
  const auto binds = [&](target::AmdPool pool) {
    return placement.workgroups_by(placement.pools[pool]) == workgroups;
  };
  std::vector<std::string> limiters;
  if (placement.max_workgroups == workgroups) {
    const int64_t by_waves =
        placement.simds * arch.max_waves_per_simd / placement.waves_per_workgroup;
    limiters.emplace_back(by_waves == workgroups ? "wave_slots" : "workgroup_slots");
  }
  if (binds(target::kVgprPool)) limiters.emplace_back("registers");
  if (binds(target::kLdsPool)) limiters.emplace_back("lds");
  if (binds(target::kSgprPool)) limiters.emplace_back("scalar_registers");
  return limiters;
}

void place_on_amd(const CompiledKernel& kernel, const target::Arch& arch, StaticOccupancy& result) {
  const int64_t wave_size = kernel.wave_size.value_or(arch.wave_size);
  if (wave_size != 32 && wave_size != 64) {
    result.waves_per_simd = Unknown{"its wave size is neither 32 nor 64"};
    return;
  }
  const target::Footprint footprint = footprint_on(arch, kernel, result);
  const Placement placement = target::placement_of(arch, footprint);
  const int64_t workgroups = placement.workgroups();
  if (!kernel.scalar_registers) {
    target::Footprint worst = footprint;
    worst.sgprs = INT32_MAX;
    if (target::placement_of(arch, worst).workgroups() != workgroups) {
      result.waves_per_simd = Unknown{kernel.scalar_registers.why()};
      return;
    }
  }
  set_waves(kernel, placement.waves_per_simd(workgroups), arch.max_waves_per_simd, result);
  result.workgroups = workgroups;
  result.limiters = find_limiters(placement, arch);
  result.next_tier = find_next_tier(placement);
  compare_with_compiler(kernel, arch, footprint, result);
}

void place_on_nvidia(const CompiledKernel& kernel, const target::Sm& sm, StaticOccupancy& result) {
  using target::Sm;
  const target::BlockFootprint block = block_footprint(kernel, result);
  const target::BlockLimits limits = target::block_limits(sm, block);
  set_waves(kernel, stats::share(target::warps_per_sm(sm, block), Sm::kPartitions),
            sm.max_warps / Sm::kPartitions, result);
  result.workgroups = limits.least();
  for (const auto& [blocks, name] :
       {std::pair(limits.warp_slots, "wave_slots"),
        std::pair(limits.block_slots, "workgroup_slots"), std::pair(limits.registers, "registers"),
        std::pair(limits.shared, "lds"), std::pair(limits.barriers, "barriers")}) {
    if (blocks == limits.least()) result.limiters.emplace_back(name);
  }
  result.next_tier = find_next_tier(sm, block);
}

}  // namespace

target::Footprint footprint_on(const target::Arch& arch, const CompiledKernel& kernel,
                               const StaticOccupancy& launch) {
  const int64_t wave_size = kernel.wave_size.value_or(arch.wave_size);
  return {.waves_per_workgroup = stats::divide_up(launch.block_size, wave_size),
          .wave_size = wave_size,
          .vgprs = kernel.reserved_vector_registers.value_or(*kernel.vector_registers),
          .sgprs = kernel.scalar_registers.value_or(0),
          .lds_bytes = *kernel.local_bytes + launch.dynamic_local_bytes,
          .cu_mode = kernel.cu_mode};
}

target::BlockFootprint block_footprint(const CompiledKernel& kernel,
                                       const StaticOccupancy& launch) {
  return {.threads = launch.block_size,
          .registers = *kernel.vector_registers,
          .shared_bytes = *kernel.local_bytes + launch.dynamic_local_bytes,
          .barriers = kernel.barriers.value_or(0)};
}

StaticOccupancy static_occupancy(const CompiledKernel& kernel, const LaunchChoice& launch) {
  const auto [block_size, block_source] = choose_block(kernel, launch);
  const int64_t dynamic =
      launch.dynamic_local_bytes.value_or(kernel.dynamic_local_bytes.value_or(0));
  StaticOccupancy result{.block_size = block_size,
                         .block_source = block_source,
                         .dynamic_local_bytes = std::clamp<int64_t>(dynamic, 0, INT32_MAX)};
  if (const std::optional<Unknown> missing = find_missing(kernel)) {
    result.waves_per_simd = *missing;
  } else if (const target::Arch* arch = target::find_arch(kernel.arch)) {
    place_on_amd(kernel, *arch, result);
  } else if (const target::Sm* sm = target::find_sm(kernel.arch)) {
    place_on_nvidia(kernel, *sm, result);
  } else {
    result.waves_per_simd = Unknown{kernel.arch.empty() ? "the input names no GPU"
                                                        : "kerf has no model of " + kernel.arch};
  }
  return result;
}

}  // namespace kerf::analyze
