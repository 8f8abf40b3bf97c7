#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#define __HIP_PLATFORM_AMD__ 1
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];

#define KERF_BOUNDS_1(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define KERF_BOUNDS_2(threads, waves) \
  __attribute__((amdgpu_flat_work_group_size(1, threads), amdgpu_waves_per_eu(waves)))
#define KERF_THIRD(first, second, third, ...) third
#define __launch_bounds__(...) KERF_THIRD(__VA_ARGS__, KERF_BOUNDS_2, KERF_BOUNDS_1, )(__VA_ARGS__)

#define KERF_DEVICE __device__ __forceinline__
#define KERF_ANYWHERE __host__ __device__ __forceinline__
