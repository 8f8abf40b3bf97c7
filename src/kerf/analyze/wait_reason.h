#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "kerf/evidence/code.h"

namespace kerf::analyze {

// Loom's names where it has one. docs/inspect.md says what each means.
inline constexpr std::string_view kSsaUse = "amdgpu.ssa_use";
inline constexpr std::string_view kBarrierWait = "amdgpu.barrier";
inline constexpr std::string_view kProgramExit = "amdgpu.program_exit";
inline constexpr std::string_view kSourceReuse = "amdgpu.memory_source_reuse";
inline constexpr std::string_view kResultReuse = "amdgpu.read_result_reuse";
inline constexpr std::string_view kMemoryOrder = "kerf.memory_order";
inline constexpr std::string_view kCall = "kerf.call";
inline constexpr std::string_view kUnordered = "kerf.unordered";
inline constexpr std::string_view kUnattributed = "kerf.unattributed";

struct WaitReason {
  std::string_view name;
  /// Where a register is the reason, the operation waited for and the instruction that needs it.
  std::optional<uint32_t> producer;
  std::optional<uint32_t> consumer;
};

/// Why the wait at `row` is there: the first instruction after it that needs one of `retired`.
WaitReason find_wait_reason(const Code& code, uint32_t row, isa::Counter counter,
                            std::span<const uint32_t> retired);

}  // namespace kerf::analyze
