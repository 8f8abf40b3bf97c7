// HIP's older bfloat16, which holds bits and computes in float.
#pragma once

#include <hip/hip_runtime.h>

struct hip_bfloat16 {
  enum truncate_t { truncate };
  uint16_t data;

  hip_bfloat16() = default;
  KERF_ANYWHERE explicit hip_bfloat16(float x)
      : data(__builtin_bit_cast(uint16_t, static_cast<__bf16>(x))) {}
  KERF_ANYWHERE hip_bfloat16(float x, truncate_t) : data(__builtin_bit_cast(uint32_t, x) >> 16) {}
  KERF_ANYWHERE hip_bfloat16& operator=(float x) { return *this = hip_bfloat16(x); }
  KERF_ANYWHERE operator float() const { return __builtin_bit_cast(float, uint32_t{data} << 16); }
  static KERF_ANYWHERE hip_bfloat16 round_to_bfloat16(float x) { return hip_bfloat16(x); }
};

#define KERF_ARITHMETIC(op)                                                        \
  KERF_ANYWHERE hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) {         \
    return hip_bfloat16(float(a) op float(b));                                     \
  }                                                                                \
  KERF_ANYWHERE hip_bfloat16& operator op## = (hip_bfloat16 & a, hip_bfloat16 b) { \
    return a = a op b;                                                             \
  }
KERF_ARITHMETIC(+)
KERF_ARITHMETIC(-)
KERF_ARITHMETIC(*)
KERF_ARITHMETIC(/)
#undef KERF_ARITHMETIC
KERF_ANYWHERE hip_bfloat16 operator-(hip_bfloat16 a) { return hip_bfloat16(-float(a)); }
