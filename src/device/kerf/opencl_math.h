// OpenCL's math, integer, conversion and vector functions, for every type and width.
#pragma once

#include <kerf/math.h>

#define KERF_VECTORS(each, ...)                                                       \
  each(2, __VA_ARGS__) each(3, __VA_ARGS__) each(4, __VA_ARGS__) each(8, __VA_ARGS__) \
      each(16, __VA_ARGS__)
#define KERF_WIDTHS(each, ...) each(, __VA_ARGS__) KERF_VECTORS(each, __VA_ARGS__)
#define KERF_BY_LANE(V, n, lane)                                  \
  V result;                                                       \
  _Pragma("unroll") for (int i = 0; i < n; ++i) result[i] = lane; \
  return result;

// KERF_SCALAR_n defines a function of n scalars, and its vector forms lane by lane.
#define KERF_LANES_1(n, T, name) \
  KERF_CL T##n name(T##n x) { KERF_BY_LANE(T##n, n, name(x[i])) }
#define KERF_LANES_2(n, T, name) \
  KERF_CL T##n name(T##n x, T##n y) { KERF_BY_LANE(T##n, n, name(x[i], y[i])) }
#define KERF_SCALAR_1(T, name, result)   \
  KERF_CL T name(T x) { return result; } \
  KERF_VECTORS(KERF_LANES_1, T, name)
#define KERF_SCALAR_2(T, name, result)        \
  KERF_CL T name(T x, T y) { return result; } \
  KERF_VECTORS(KERF_LANES_2, T, name)
#define KERF_LIBRARY_1(name)                         \
  KERF_SCALAR_1(half, name, __ocml_##name##_f32(x))  \
  KERF_SCALAR_1(float, name, __ocml_##name##_f32(x)) \
  KERF_SCALAR_1(double, name, __ocml_##name##_f64(x))
#define KERF_LIBRARY_2(name)                            \
  KERF_SCALAR_2(half, name, __ocml_##name##_f32(x, y))  \
  KERF_SCALAR_2(float, name, __ocml_##name##_f32(x, y)) \
  KERF_SCALAR_2(double, name, __ocml_##name##_f64(x, y))
KERF_LIBRARY_1(exp)
KERF_LIBRARY_1(exp2)
KERF_LIBRARY_1(exp10)
KERF_LIBRARY_1(expm1)
KERF_LIBRARY_1(log)
KERF_LIBRARY_1(log2)
KERF_LIBRARY_1(log10)
KERF_LIBRARY_1(log1p)
KERF_LIBRARY_1(rsqrt)
KERF_LIBRARY_1(cbrt)
KERF_LIBRARY_1(sin)
KERF_LIBRARY_1(cos)
KERF_LIBRARY_1(tan)
KERF_LIBRARY_1(sinpi)
KERF_LIBRARY_1(cospi)
KERF_LIBRARY_1(asin)
KERF_LIBRARY_1(acos)
KERF_LIBRARY_1(atan)
KERF_LIBRARY_1(sinh)
KERF_LIBRARY_1(cosh)
KERF_LIBRARY_1(tanh)
KERF_LIBRARY_1(asinh)
KERF_LIBRARY_1(acosh)
KERF_LIBRARY_1(atanh)
KERF_LIBRARY_1(erf)
KERF_LIBRARY_1(erfc)
KERF_LIBRARY_2(pow)
KERF_LIBRARY_2(atan2)
KERF_LIBRARY_2(hypot)
KERF_LIBRARY_2(fmod)
KERF_LIBRARY_2(fdim)
KERF_LIBRARY_2(remainder)

#define KERF_FAST_1(name, result) \
  KERF_SCALAR_1(float, native_##name, result) KERF_SCALAR_1(float, half_##name, result)
#define KERF_FAST_2(name, result) \
  KERF_SCALAR_2(float, native_##name, result) KERF_SCALAR_2(float, half_##name, result)
KERF_FAST_1(exp2, __builtin_amdgcn_exp2f(x))
KERF_FAST_1(exp, native_exp2(M_LOG2E_F* x))
KERF_FAST_1(exp10, native_exp2(M_LOG2E_F * M_LN10_F * x))
KERF_FAST_1(log2, __builtin_amdgcn_logf(x))
KERF_FAST_1(log, M_LN2_F* native_log2(x))
KERF_FAST_1(log10, M_LN2_F * M_LOG10E_F * native_log2(x))
KERF_FAST_1(sqrt, __builtin_amdgcn_sqrtf(x))
KERF_FAST_1(rsqrt, __builtin_amdgcn_rsqf(x))
KERF_FAST_1(recip, __builtin_amdgcn_rcpf(x))
KERF_FAST_1(sin, __builtin_sinf(x))
KERF_FAST_1(cos, __builtin_cosf(x))
KERF_FAST_1(tan, native_sin(x) * native_recip(native_cos(x)))
KERF_FAST_2(divide, x* native_recip(y))
KERF_FAST_2(powr, native_exp2(y* native_log2(x)))

#define KERF_ORDER(n, T)                                                       \
  KERF_CL T##n min(T##n x, T##n y) { return __builtin_elementwise_min(x, y); } \
  KERF_CL T##n max(T##n x, T##n y) { return __builtin_elementwise_max(x, y); } \
  KERF_CL T##n clamp(T##n x, T##n low, T##n high) { return min(max(x, low), high); }
#define KERF_SELECT(n, T, Mask)                                        \
  KERF_CL T##n select(T##n x, T##n y, Mask##n c) { return c ? y : x; } \
  KERF_CL T##n select(T##n x, T##n y, u##Mask##n c) { return c ? y : x; }
#define KERF_REAL(n, T)                                                                      \
  KERF_CL T##n sqrt(T##n x) { return __builtin_elementwise_sqrt(x); }                        \
  KERF_CL T##n fabs(T##n x) { return __builtin_elementwise_abs(x); }                         \
  KERF_CL T##n floor(T##n x) { return __builtin_elementwise_floor(x); }                      \
  KERF_CL T##n ceil(T##n x) { return __builtin_elementwise_ceil(x); }                        \
  KERF_CL T##n trunc(T##n x) { return __builtin_elementwise_trunc(x); }                      \
  KERF_CL T##n round(T##n x) { return __builtin_elementwise_round(x); }                      \
  KERF_CL T##n rint(T##n x) { return __builtin_elementwise_roundeven(x); }                   \
  KERF_CL T##n copysign(T##n x, T##n y) { return __builtin_elementwise_copysign(x, y); }     \
  KERF_CL T##n fmin(T##n x, T##n y) { return min(x, y); }                                    \
  KERF_CL T##n fmax(T##n x, T##n y) { return max(x, y); }                                    \
  KERF_CL T##n fma(T##n x, T##n y, T##n z) { return __builtin_elementwise_fma(x, y, z); }    \
  KERF_CL T##n mad(T##n x, T##n y, T##n z) { return x * y + z; }                             \
  KERF_CL T##n mix(T##n x, T##n y, T##n share) { return x + (y - x) * share; }               \
  KERF_CL T##n step(T##n edge, T##n x) { return x < edge ? (T##n)0 : (T##n)1; }              \
  KERF_CL T##n sign(T##n x) { return x > (T)0 ? (T##n)1 : x < (T)0 ? (T##n) - 1 : (T##n)0; } \
  KERF_CL T##n powr(T##n x, T##n y) { return exp2(y * log2(x)); }                            \
  KERF_CL T##n pown(T##n x, int##n y) { return pow(x, convert_##T##n(y)); }                  \
  KERF_CL T##n sincos(T##n x, T##n* cosine) { return *cosine = cos(x), sin(x); }             \
  KERF_CL __typeof__((T##n)0 < (T##n)0) isnan(T##n x) { return x != x; }                     \
  KERF_CL __typeof__((T##n)0 < (T##n)0) isinf(T##n x) { return fabs(x) == (T)INFINITY; }     \
  KERF_CL __typeof__((T##n)0 < (T##n)0) isfinite(T##n x) { return fabs(x) < (T)INFINITY; }
#define KERF_GEOMETRY(n, T, sum)                               \
  KERF_CL T dot(T##n x, T##n y) {                              \
    const T##n p = x * y;                                      \
    return sum;                                                \
  }                                                            \
  KERF_CL T length(T##n x) { return sqrt(dot(x, x)); }         \
  KERF_CL T distance(T##n x, T##n y) { return length(x - y); } \
  KERF_CL T##n normalize(T##n x) { return x * rsqrt(dot(x, x)); }
#define KERF_REALS(T)                                                          \
  KERF_WIDTHS(KERF_REAL, T)                                                    \
  KERF_GEOMETRY(, T, p)                                                        \
  KERF_GEOMETRY(2, T, p.x + p.y)                                               \
  KERF_GEOMETRY(3, T, p.x + p.y + p.z)                                         \
  KERF_GEOMETRY(4, T, p.x + p.y + p.z + p.w)                                   \
  KERF_CL T##3 cross(T##3 x, T##3 y) { return x.yzx * y.zxy - x.zxy * y.yzx; } \
  KERF_CL T##4 cross(T##4 x, T##4 y) { return (T##4)(cross(x.xyz, y.xyz), 0); }

#define KERF_INTEGER(n, T, Unsigned)                                                           \
  KERF_CL Unsigned##n abs(T##n x) { return convert_##Unsigned##n(x < (T)0 ? (T##n) - x : x); } \
  KERF_CL T##n popcount(T##n x) { return __builtin_elementwise_popcount(x); }                  \
  KERF_CL T##n add_sat(T##n x, T##n y) { return __builtin_elementwise_add_sat(x, y); }         \
  KERF_CL T##n sub_sat(T##n x, T##n y) { return __builtin_elementwise_sub_sat(x, y); }         \
  KERF_CL T##n hadd(T##n x, T##n y) { return (x & y) + ((x ^ y) >> 1); }                       \
  KERF_CL T##n bitselect(T##n x, T##n y, T##n c) { return (x & ~c) | (y & c); }                \
  KERF_CL T##n rotate(T##n x, T##n y) { return __builtin_elementwise_fshl(x, x, y); }
#define KERF_INTEGERS(T, Unsigned, Wide)                                   \
  KERF_WIDTHS(KERF_INTEGER, T, Unsigned)                                   \
  KERF_SCALAR_1(T, clz, __builtin_clzg((Unsigned)x, (int)(8 * sizeof(T)))) \
  KERF_SCALAR_1(T, ctz, __builtin_ctzg((Unsigned)x, (int)(8 * sizeof(T)))) \
  KERF_SCALAR_2(T, mul_hi, (Wide)x* y >> 8 * sizeof(T))
#define KERF_24_BITS(n, T)                                                     \
  KERF_CL T##n mul24(T##n x, T##n y) { return (x << 8 >> 8) * (y << 8 >> 8); } \
  KERF_CL T##n mad24(T##n x, T##n y, T##n z) { return mul24(x, y) + z; }

#define KERF_CONVERT(n, To, From) \
  KERF_CL To##n convert_##To##n(From##n x) { return __builtin_convertvector(x, To##n); }
#define KERF_CONVERTS(To, From)                 \
  KERF_CL To convert_##To(From x) { return x; } \
  KERF_VECTORS(KERF_CONVERT, To, From)
#define KERF_LOAD(n, T, space) \
  KERF_CL T##n vload##n(size_t at, const space T* from) { KERF_BY_LANE(T##n, n, from[at * n + i]) }
#define KERF_STORE(n, T)                                                 \
  KERF_CL void vstore##n(T##n x, size_t at, T* to) {                     \
    _Pragma("unroll") for (int i = 0; i < n; ++i) to[at * n + i] = x[i]; \
  }
// clang-format off
#define KERF_TYPE(T, Mask)                                                                        \
  KERF_WIDTHS(KERF_ORDER, T) KERF_WIDTHS(KERF_SELECT, T, Mask) KERF_VECTORS(KERF_STORE, T)        \
  KERF_VECTORS(KERF_LOAD, T, __generic) KERF_VECTORS(KERF_LOAD, T, __constant)                    \
  KERF_CONVERTS(T, char) KERF_CONVERTS(T, uchar) KERF_CONVERTS(T, short) KERF_CONVERTS(T, ushort) \
  KERF_CONVERTS(T, int) KERF_CONVERTS(T, uint) KERF_CONVERTS(T, long) KERF_CONVERTS(T, ulong)     \
  KERF_CONVERTS(T, half) KERF_CONVERTS(T, float) KERF_CONVERTS(T, double)
// clang-format on

KERF_TYPE(char, char)
KERF_TYPE(uchar, char)
KERF_TYPE(short, short)
KERF_TYPE(ushort, short)
KERF_TYPE(int, int)
KERF_TYPE(uint, int)
KERF_TYPE(long, long)
KERF_TYPE(ulong, long)
KERF_TYPE(half, short)
KERF_TYPE(float, int)
KERF_TYPE(double, long)
KERF_REALS(half)
KERF_REALS(float)
KERF_REALS(double)
KERF_INTEGERS(char, uchar, int)
KERF_INTEGERS(uchar, uchar, uint)
KERF_INTEGERS(short, ushort, int)
KERF_INTEGERS(ushort, ushort, uint)
KERF_INTEGERS(int, uint, long)
KERF_INTEGERS(uint, uint, ulong)
KERF_INTEGERS(long, ulong, __int128)
KERF_INTEGERS(ulong, ulong, unsigned __int128)
KERF_WIDTHS(KERF_24_BITS, int)
KERF_WIDTHS(KERF_24_BITS, uint)

KERF_CL float vload_half(size_t at, const half* from) { return from[at]; }
KERF_CL float vload_half(size_t at, const __constant half* from) { return from[at]; }
KERF_CL void vstore_half(float x, size_t at, half* to) { to[at] = x; }
