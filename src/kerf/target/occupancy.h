#pragma once

#include <cstdint>

#include "kerf/target/gpus.h"
#include "kerf/target/placement.h"

namespace kerf::target {

struct Footprint {
  int64_t waves_per_workgroup = 1;
  int64_t wave_size = 64;
  int64_t vgprs = 0;  ///< With accumulators, where they share the file.
  int64_t sgprs = 0;
  int64_t lds_bytes = 0;
  bool cu_mode = false;  ///< On RDNA, a workgroup must fit in one CU and not in a pair.
};

/// The order of the pools in `placement_of`.
enum AmdPool : uint8_t { kVgprPool, kSgprPool, kLdsPool };
Placement placement_of(const Arch& arch, const Footprint& footprint);

/// The waves per SIMD that LLVM 22 prints for a fixed workgroup size. It does not round LDS, lets
/// registers hold part of a workgroup, and rounds up.
int64_t llvm_waves_per_simd(const Arch& arch, const Footprint& footprint);
/// The same, where the footprint's workgroup size is only a bound.
int64_t llvm_waves_per_simd_up_to(const Arch& arch, const Footprint& bound);

/// How many whole workgroups each resource lets one CU (or WGP) hold.
struct WorkgroupLimits {
  int64_t registers = 0;
  int64_t lds = 0;
  int64_t wave_slots = 0;

  int64_t least() const;
};

WorkgroupLimits workgroup_limits(const Arch& arch, const Footprint& footprint);

/// The most LDS bytes with which `workgroups` fit.
int64_t lds_to_fit(const Arch& arch, int64_t workgroups);

}  // namespace kerf::target
