// Integer, bit and conversion intrinsics. clang's own headers have those for floating point.
#pragma once

#include <kerf/qualifiers.h>

KERF_DEVICE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
KERF_DEVICE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
KERF_DEVICE int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
KERF_DEVICE int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
KERF_DEVICE unsigned __ffs(int x) { return __builtin_ffs(x); }
KERF_DEVICE unsigned __ffsll(long long x) { return __builtin_ffsll(x); }
KERF_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
KERF_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
KERF_DEVICE int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
KERF_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
KERF_DEVICE int __mulhi(int x, int y) { return int64_t{x} * y >> 32; }
KERF_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return uint64_t{x} * y >> 32; }
KERF_DEVICE long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
KERF_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return (unsigned __int128)x * y >> 64;
}
KERF_DEVICE int __hadd(int x, int y) { return (int64_t{x} + y) >> 1; }
KERF_DEVICE int __rhadd(int x, int y) { return (int64_t{x} + y + 1) >> 1; }
KERF_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (uint64_t{x} + y) >> 1; }
KERF_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (uint64_t{x} + y + 1) >> 1; }
KERF_DEVICE unsigned __sad(int x, int y, unsigned z) { return (x > y ? x - y : y - x) + z; }
KERF_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned z) {
  return (x > y ? x - y : y - x) + z;
}
KERF_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned s) {
  return __builtin_amdgcn_perm(y, x,
                               (s & 7) | (s & 0x70) << 4 | (s & 0x700) << 8 | (s & 0x7000) << 12);
}
KERF_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (uint64_t{high} << 32 | low) << (shift & 31) >> 32;
}
KERF_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (uint64_t{high} << 32 | low) >> (shift & 31);
}
KERF_DEVICE unsigned __bitextract_u32(unsigned x, unsigned offset, unsigned width) {
  return __builtin_amdgcn_ubfe(x, offset, width);
}

#define KERF_BIT_CAST(name, To, From) \
  KERF_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
KERF_BIT_CAST(__float_as_int, int, float)
KERF_BIT_CAST(__float_as_uint, unsigned, float)
KERF_BIT_CAST(__int_as_float, float, int)
KERF_BIT_CAST(__uint_as_float, float, unsigned)
KERF_BIT_CAST(__double_as_longlong, long long, double)
KERF_BIT_CAST(__longlong_as_double, double, long long)
KERF_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
KERF_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
KERF_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double(uint64_t(high) << 32 | unsigned(low));
}

#define KERF_CONVERSIONS(Real, name, Whole)                                                       \
  KERF_DEVICE Whole __##Real##2##name##_rn(Real x) { return __builtin_elementwise_roundeven(x); } \
  KERF_DEVICE Whole __##Real##2##name##_rd(Real x) { return __builtin_elementwise_floor(x); }     \
  KERF_DEVICE Whole __##Real##2##name##_ru(Real x) { return __builtin_elementwise_ceil(x); }      \
  KERF_DEVICE Whole __##Real##2##name##_rz(Real x) { return x; }                                  \
  KERF_DEVICE Real __##name##2##Real##_rn(Whole x) { return x; }
KERF_CONVERSIONS(float, int, int)
KERF_CONVERSIONS(float, uint, unsigned)
KERF_CONVERSIONS(float, ll, long long)
KERF_CONVERSIONS(float, ull, unsigned long long)
KERF_CONVERSIONS(double, int, int)
KERF_CONVERSIONS(double, uint, unsigned)
KERF_CONVERSIONS(double, ll, long long)
KERF_CONVERSIONS(double, ull, unsigned long long)
KERF_DEVICE float __double2float_rn(double x) { return x; }

KERF_DEVICE void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }

template <class T>
KERF_DEVICE T __ldg(const T* at) {
  return *at;
}
KERF_DEVICE long long clock64() { return __builtin_readcyclecounter(); }
KERF_DEVICE long long clock() { return clock64(); }
KERF_DEVICE long long wall_clock64() { return __builtin_readsteadycounter(); }
KERF_DEVICE void __trap() { __builtin_trap(); }
