#pragma once

#include <cstdint>
#include <string_view>

#include "kerf/evidence/compiled.h"

namespace kerf::read::nvidia {

/// A kernel with what holds for all NVIDIA code filled in. `target` is like "sm_90a".
CompiledKernel new_kernel(std::string_view symbol, std::string_view target, const Citation& cite);

/// "sm_90" for "sm_90a".
std::string_view arch_of(std::string_view target);

/// From sm_90, linking adds the driver's reserve to a kernel's shared memory, if it has any.
int64_t without_reserve(int64_t linked_shared_bytes, std::string_view arch);

inline Fact<int64_t> stated(int64_t value, const Citation& cite) {
  return {value, Kind::kStatic, {cite}};
}

/// Spills are counted in 32-bit registers stored, as on AMD GPUs.
inline int64_t spills_of(int64_t stored_bytes) { return (stored_bytes + 3) / 4; }

inline Unknown unbounded_stack() {
  return {"its stack has no static bound, as with recursion or calls through pointers"};
}

}  // namespace kerf::read::nvidia
