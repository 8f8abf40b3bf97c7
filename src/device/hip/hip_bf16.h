#pragma once

#include <hip/hip_runtime.h>

#define KERF_ONE __hip_bfloat16
#define KERF_TWO __hip_bfloat162
#define KERF_RAW __hip_bfloat16_raw
#define KERF_NATIVE __bf16
#define KERF_NAMED(before, after) before##bfloat16##after
#define KERF_PACKED short
#define KERF_PACKED_ATOMIC __builtin_amdgcn_flat_atomic_fadd_v2bf16
#include <kerf/float16.h>

KERF_ANYWHERE __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 a) { return {a, a}; }
