#pragma once

#include <hip/hip_runtime.h>

#define KERF_ONE __half
#define KERF_TWO __half2
#define KERF_RAW __half_raw
#define KERF_NATIVE _Float16
#define KERF_NAMED(before, after) before##half##after
#define KERF_PACKED _Float16
#define KERF_PACKED_ATOMIC __builtin_amdgcn_flat_atomic_fadd_v2f16
#include <kerf/float16.h>

using half = __half;
using half2 = __half2;

KERF_ANYWHERE __half2 __half2half2(__half a) { return {a, a}; }
KERF_DEVICE __half __float2half_rz(float x) { return __builtin_amdgcn_cvt_pkrtz(x, 0).x; }
