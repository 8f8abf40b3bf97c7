// Stands in for ROCm's math library, under its names, for HIP and OpenCL alike. The functions give
// right answers for ordinary arguments, so that their code has a realistic size and shape.
#pragma once

#ifndef KERF_MATH
#define KERF_MATH static inline __attribute__((always_inline))
#endif

KERF_MATH double kerf_inverse_factorial(int n) {
  double product = 1;
#pragma unroll
  for (int factor = 2; factor <= 32; ++factor) product *= factor <= n ? factor : 1;
  return 1 / product;
}

// The sum over i of coefficient * x^i. The coefficients fold to constants.
#define KERF_SERIES(x, terms, coefficient)                             \
  ({                                                                   \
    KERF_T sum = 0;                                                    \
    _Pragma("unroll") for (int i = (terms) - 1; i >= 0; --i) {         \
      const KERF_T term = (KERF_T)(coefficient);                       \
      sum = i == (terms) - 1 ? term : KERF_BUILTIN(fma)(sum, x, term); \
    }                                                                  \
    sum;                                                               \
  })
#define KERF_PI ((KERF_T)3.14159265358979323846)
#define KERF_LN2 ((KERF_T)0.69314718055994530942)
#define KERF_LN10 ((KERF_T)2.30258509299404568402)

#define KERF_T float
#define KERF_OCML(name) __ocml_##name##_f32
#define KERF_BUILTIN(name) __builtin_##name##f
#define KERF_BY_WIDTH(narrow, wide) narrow
#include <kerf/math_functions.h>

#define KERF_T double
#define KERF_OCML(name) __ocml_##name##_f64
#define KERF_BUILTIN(name) __builtin_##name
#define KERF_BY_WIDTH(narrow, wide) wide
#include <kerf/math_functions.h>

KERF_MATH float __ocml_native_sin_f32(float x) { return __builtin_sinf(x); }
KERF_MATH float __ocml_native_cos_f32(float x) { return __builtin_cosf(x); }
#ifdef __AMDGCN__
KERF_MATH float __ocml_native_sqrt_f32(float x) { return __builtin_amdgcn_sqrtf(x); }
#endif
