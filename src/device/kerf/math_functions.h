// Included by math.h once for float and once for double.
#pragma push_macro("T")
#pragma push_macro("F")
#pragma push_macro("B")
#undef T
#undef F
#undef B
#define T KERF_T
#define F KERF_OCML
#define B KERF_BUILTIN

// The GPU has exponentials and logarithms only for float.
KERF_MATH T F(small_expm1)(T r) {
  return r * KERF_SERIES(r, KERF_BY_WIDTH(7, 13), kerf_inverse_factorial(i + 1));
}
#if KERF_BY_WIDTH(1, 0)
KERF_MATH T F(exp)(T x) { return B(exp)(x); }
KERF_MATH T F(exp2)(T x) { return B(exp2)(x); }
KERF_MATH T F(log)(T x) { return B(log)(x); }
KERF_MATH T F(log2)(T x) { return B(log2)(x); }
KERF_MATH T F(log10)(T x) { return B(log10)(x); }
#else
KERF_MATH T F(exp)(T x) {
  const T bounded = x > 710 ? 710 : x < -750 ? -750 : x;
  const T n = B(rint)(bounded * (1 / KERF_LN2));
  const T r = B(fma)(-n, 2.3190468138462996e-17, B(fma)(-n, KERF_LN2, bounded));
  return B(ldexp)(1 + F(small_expm1)(r), (int)n);
}
KERF_MATH T F(exp2)(T x) { return F(exp)(x * KERF_LN2); }
KERF_MATH T F(log)(T x) {
  int exponent;
  const T mantissa = B(frexp)(x, &exponent);
  const int low = mantissa < 0.7071067811865476;
  const T m = low ? 2 * mantissa : mantissa, s = (m - 1) / (m + 1);
  const T y = B(fma)(exponent - low, KERF_LN2, s * KERF_SERIES(s * s, 11, 2.0 / (2 * i + 1)));
  return x == 0 ? -B(inf)() : x < 0 ? B(nan)("") : x == B(inf)() ? x : y;
}
KERF_MATH T F(log2)(T x) { return F(log)(x) * (1 / KERF_LN2); }
KERF_MATH T F(log10)(T x) { return F(log)(x) * (1 / KERF_LN10); }
#endif
KERF_MATH T F(exp10)(T x) { return F(exp)(x * KERF_LN10); }
KERF_MATH T F(expm1)(T x) { return B(fabs)(x) < KERF_LN2 / 2 ? F(small_expm1)(x) : F(exp)(x) - 1; }
KERF_MATH T F(log1p)(T x) {
  const T sum = 1 + x;
  return sum == 1 ? x : F(log)(sum) * (x / (sum - 1));
}
KERF_MATH T F(pow)(T x, T y) {
  const T size = F(exp2)(y * F(log2)(B(fabs)(x)));
  if (y == 0 || x == 1) return 1;
  if (x < 0 && B(trunc)(y) != y) return B(nan)("");
  return x < 0 && B(trunc)(y / 2) != y / 2 ? -size : size;
}
KERF_MATH T F(pown)(T x, int n) { return F(pow)(x, (T)n); }
KERF_MATH T F(rsqrt)(T x) {
#if defined(__AMDGCN__) && KERF_BY_WIDTH(1, 0)
  return x < 0x1p-126f ? __builtin_amdgcn_rsqf(x * 0x1p24f) * 0x1p12f : __builtin_amdgcn_rsqf(x);
#else
  return 1 / B(sqrt)(x);
#endif
}
KERF_MATH T F(cbrt)(T x) { return B(copysign)(F(exp2)(F(log2)(B(fabs)(x)) * ((T)1 / 3)), x); }
KERF_MATH T F(rcbrt)(T x) { return 1 / F(cbrt)(x); }
KERF_MATH T F(hypot)(T x, T y) { return B(sqrt)(x * x + y * y); }
KERF_MATH T F(rhypot)(T x, T y) { return F(rsqrt)(x * x + y * y); }
KERF_MATH T F(len3)(T x, T y, T z) { return B(sqrt)(x * x + y * y + z * z); }
KERF_MATH T F(rlen3)(T x, T y, T z) { return F(rsqrt)(x * x + y * y + z * z); }
KERF_MATH T F(len4)(T x, T y, T z, T w) { return B(sqrt)(x * x + y * y + z * z + w * w); }
KERF_MATH T F(rlen4)(T x, T y, T z, T w) { return F(rsqrt)(x * x + y * y + z * z + w * w); }

// sin(x + quarters * pi / 2)
KERF_MATH T F(shifted_sin)(T x, int quarters) {
  const T n = B(rint)(x * (2 / KERF_PI));
  const T rest_of_half_pi = KERF_BY_WIDTH(-4.371139e-8f, 6.123233995736766e-17);
  const T r = B(fma)(-n, rest_of_half_pi, B(fma)(-n, KERF_PI / 2, x));
  const T sine = r * KERF_SERIES(-r * r, KERF_BY_WIDTH(5, 9), kerf_inverse_factorial(2 * i + 1));
  const T cosine = KERF_SERIES(-r * r, KERF_BY_WIDTH(5, 9), kerf_inverse_factorial(2 * i));
  const int quadrant = (int)n + quarters;
  const T y = quadrant & 1 ? cosine : sine;
  return quadrant & 2 ? -y : y;
}
KERF_MATH T F(sin)(T x) { return F(shifted_sin)(x, 0); }
KERF_MATH T F(cos)(T x) { return F(shifted_sin)(x, 1); }
KERF_MATH T F(tan)(T x) { return F(sin)(x) / F(cos)(x); }
KERF_MATH T F(sinpi)(T x) { return F(sin)(KERF_PI * x); }
KERF_MATH T F(cospi)(T x) { return F(cos)(KERF_PI * x); }
KERF_MATH T F(atan)(T x) {
  const T size = B(fabs)(x);
  const int high = size > (T)2.414213562373095, middle = size > (T)0.414213562373095;
  const T r = (high ? -1 : middle ? size - 1 : size) / (high ? size : middle ? size + 1 : 1);
  const T y = r * KERF_SERIES(-r * r, KERF_BY_WIDTH(8, 20), 1.0 / (2 * i + 1));
  return B(copysign)(y + (high ? KERF_PI / 2 : middle ? KERF_PI / 4 : 0), x);
}
KERF_MATH T F(atan2)(T y, T x) {
  const T angle = y == 0 ? 0 : F(atan)(B(fabs)(y / x));
  return B(copysign)(__builtin_signbit(x) ? KERF_PI - angle : angle, y);
}
KERF_MATH T F(asin)(T x) { return F(atan)(x * F(rsqrt)((1 - x) * (1 + x))); }
KERF_MATH T F(acos)(T x) { return 2 * F(atan)(B(sqrt)((1 - x) / (1 + x))); }

KERF_MATH T F(sinh)(T x) {
  const T e = F(expm1)(B(fabs)(x));
  return B(copysign)((e + e / (e + 1)) / 2, x);
}
KERF_MATH T F(cosh)(T x) { return (F(exp)(x) + 1 / F(exp)(x)) / 2; }
KERF_MATH T F(tanh)(T x) {
  const T e = F(expm1)(-2 * B(fabs)(x));
  return B(copysign)(e / (e + 2), x);
}
KERF_MATH T F(asinh)(T x) {
  return B(copysign)(F(log1p)(B(fabs)(x) + x * x / (1 + B(sqrt)(1 + x * x))), x);
}
KERF_MATH T F(acosh)(T x) { return F(log)(x + B(sqrt)((x - 1) * (x + 1))); }
KERF_MATH T F(atanh)(T x) { return F(log1p)(2 * x / (1 - x)) / 2; }

KERF_MATH T F(small_erf)(T x) {
  return x * KERF_SERIES(-x * x, KERF_BY_WIDTH(10, 31),
                         1.1283791670955126 * kerf_inverse_factorial(i) / (2 * i + 1));
}
KERF_MATH T F(large_erfc)(T x) {
#if KERF_BY_WIDTH(1, 0)
  // Abramowitz and Stegun, 7.1.26.
  const T t = 1 / (1 + 0.3275911f * x);
  const T high_terms = 1.421413741f + t * (-1.453152027f + t * 1.061405429f);
  return t * (0.254829592f + t * (-0.284496736f + t * high_terms)) * F(exp)(-x * x);
#else
  T fraction = x;
#pragma nounroll
  for (int k = 60; k > 0; --k) fraction = x + 0.5 * k / fraction;
  return 0.5641895835477563 * F(exp)(-x * x) / fraction;
#endif
}
KERF_MATH T F(erf)(T x) {
  if (B(fabs)(x) < KERF_BY_WIDTH(1, 2)) return F(small_erf)(x);
  return B(copysign)(1 - F(large_erfc)(B(fabs)(x)), x);
}
KERF_MATH T F(erfc)(T x) { return x < KERF_BY_WIDTH(1, 2) ? 1 - F(erf)(x) : F(large_erfc)(x); }
KERF_MATH T F(ncdf)(T x) { return F(erfc)(x * (T)-0.7071067811865476) / 2; }

KERF_MATH T F(fdim)(T x, T y) { return x <= y ? 0 : x - y; }
KERF_MATH T F(fmod)(T x, T y) { return B(fmod)(x, y); }
KERF_MATH T F(remainder)(T x, T y) { return B(fma)(-B(rint)(x / y), y, x); }
KERF_MATH int F(ilogb)(T x) {
  int exponent;
  (void)B(frexp)(x, &exponent);
  return exponent - 1;
}

#ifdef __HIP__
KERF_MATH T F(sincos)(T x, __attribute__((opencl_private)) T* cosine) {
  *cosine = F(cos)(x);
  return F(sin)(x);
}
KERF_MATH T F(sincospi)(T x, __attribute__((opencl_private)) T* cosine) {
  return F(sincos)(KERF_PI * x, cosine);
}
KERF_MATH T F(modf)(T x, __attribute__((opencl_private)) T* whole) {
  *whole = B(trunc)(x);
  return B(copysign)(x - B(trunc)(x), x);
}
#endif

#pragma pop_macro("T")
#pragma pop_macro("F")
#pragma pop_macro("B")
#undef KERF_T
#undef KERF_OCML
#undef KERF_BUILTIN
#undef KERF_BY_WIDTH
