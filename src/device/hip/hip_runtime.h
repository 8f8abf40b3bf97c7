// kerf's stand-in for HIP's headers: enough to compile kernels, and to parse the host code near
// them.
#pragma once

#include <hip/hip_runtime_api.h>
#include <hip/hip_vector_types.h>
#include <hip/hip_version.h>
#include <kerf/atomics.h>
#include <kerf/intrinsics.h>
#include <kerf/threads.h>

#include <cassert>
#include <cstdio>
#include <cstring>

extern "C" __device__ int printf(const char* format, ...);
extern "C" KERF_DEVICE void __assert_fail(const char*, const char*, unsigned, const char*) {
  __builtin_trap();
}
KERF_DEVICE void abort() { __builtin_trap(); }
static KERF_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
static KERF_DEVICE void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define KERF_LAUNCH(kernel, grid, block, shared, stream, ...) \
  kernel<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__)
#define hipLaunchKernelGGL(kernel, ...) KERF_LAUNCH((kernel), __VA_ARGS__)
