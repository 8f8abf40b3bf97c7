// What clang's own HIP headers expect of ROCm's device libraries.
#pragma once

#define KERF_MATH extern "C" __device__ inline __attribute__((always_inline))
#include <kerf/math.h>

// Buffered printf reserves its record here. The buffer starts with its used size and its capacity.
extern "C" __device__ __attribute__((address_space(1))) char* __printf_alloc(unsigned bytes) {
  unsigned* header = ((unsigned* const*)__builtin_amdgcn_implicitarg_ptr())[9];
  const unsigned offset = __atomic_fetch_add(header, bytes, __ATOMIC_RELAXED);
  char* record = offset + bytes > header[1] ? nullptr : (char*)(header + 2) + offset;
  return (__attribute__((address_space(1))) char*)record;
}
