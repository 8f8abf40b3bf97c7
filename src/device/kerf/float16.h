// Included once for half and once for bfloat16. KERF_ONE and KERF_TWO name the scalar and the pair,
// KERF_NATIVE is clang's type, and KERF_NAMED(a, b) puts the type's name between a and b.

struct KERF_RAW {
  unsigned short x;
};

struct KERF_ONE {
  KERF_NATIVE data;

  KERF_ONE() = default;
  template <class T,
            std::enable_if_t<std::is_convertible_v<T, KERF_NATIVE> && !std::is_class_v<T>, int> = 0>
  KERF_ANYWHERE constexpr KERF_ONE(T value) : data(static_cast<KERF_NATIVE>(value)) {}
  template <class T, class = decltype(&T::operator float)>
  KERF_ANYWHERE explicit KERF_ONE(const T& other) : KERF_ONE(float(other)) {}
  KERF_ANYWHERE KERF_ONE(KERF_RAW raw) : data(__builtin_bit_cast(KERF_NATIVE, raw)) {}
  KERF_ANYWHERE operator float() const { return data; }
  KERF_ANYWHERE operator KERF_RAW() const { return __builtin_bit_cast(KERF_RAW, data); }
};

struct alignas(4) KERF_TWO {
  using Native = KERF_NATIVE __attribute__((ext_vector_type(2)));
  KERF_ONE x, y;

  KERF_TWO() = default;
  KERF_ANYWHERE constexpr KERF_TWO(KERF_ONE x, KERF_ONE y) : x(x), y(y) {}
  KERF_ANYWHERE KERF_TWO(Native both) : x(both.x), y(both.y) {}
  KERF_ANYWHERE Native native() const { return {x.data, y.data}; }
};

// A template, so that an operation with a float is done in float and is not ambiguous.
#define KERF_IF_BOTH                                                         \
  template <class T, std::enable_if_t<std::is_same_v<T, KERF_ONE>, int> = 0> \
  KERF_ANYWHERE
#define KERF_ARITHMETIC(op, name)                                                                  \
  KERF_ANYWHERE KERF_ONE __h##name(KERF_ONE a, KERF_ONE b) {                                       \
    return KERF_NATIVE(a.data op b.data);                                                          \
  }                                                                                                \
  KERF_ANYWHERE KERF_TWO __h##name##2(KERF_TWO a, KERF_TWO b) { return a.native() op b.native(); } \
  KERF_IF_BOTH T operator op(const T& a, const T& b) { return __h##name(a, b); }                   \
  KERF_ANYWHERE KERF_TWO operator op(KERF_TWO a, KERF_TWO b) { return __h##name##2(a, b); }        \
  KERF_ANYWHERE KERF_ONE& operator op## = (KERF_ONE & a, KERF_ONE b) { return a = a op b; }        \
  KERF_ANYWHERE KERF_TWO& operator op## = (KERF_TWO & a, KERF_TWO b) { return a = a op b; }
KERF_ARITHMETIC(+, add)
KERF_ARITHMETIC(-, sub)
KERF_ARITHMETIC(*, mul)
KERF_ARITHMETIC(/, div)
KERF_ANYWHERE KERF_TWO __h2div(KERF_TWO a, KERF_TWO b) { return a / b; }
KERF_ANYWHERE KERF_ONE operator-(KERF_ONE a) { return -a.data; }
KERF_ANYWHERE KERF_TWO operator-(KERF_TWO a) { return -a.native(); }
KERF_ANYWHERE KERF_ONE __hneg(KERF_ONE a) { return -a; }
KERF_ANYWHERE KERF_TWO __hneg2(KERF_TWO a) { return -a; }

#define KERF_COMPARISON(op, name)                                                   \
  KERF_ANYWHERE bool __h##name(KERF_ONE a, KERF_ONE b) { return a.data op b.data; } \
  KERF_IF_BOTH bool operator op(const T& a, const T& b) { return __h##name(a, b); } \
  KERF_ANYWHERE KERF_TWO __h##name##2(KERF_TWO a, KERF_TWO b) { return {a.x op b.x, a.y op b.y}; }
KERF_COMPARISON(==, eq)
KERF_COMPARISON(!=, ne)
KERF_COMPARISON(<, lt)
KERF_COMPARISON(<=, le)
KERF_COMPARISON(>, gt)
KERF_COMPARISON(>=, ge)
KERF_ANYWHERE bool __hisnan(KERF_ONE a) { return __builtin_isnan(float(a)); }
KERF_ANYWHERE bool __hisinf(KERF_ONE a) { return __builtin_isinf(float(a)); }

KERF_DEVICE KERF_ONE __hfma(KERF_ONE a, KERF_ONE b, KERF_ONE c) {
  return __builtin_elementwise_fma(a.data, b.data, c.data);
}
KERF_DEVICE KERF_TWO __hfma2(KERF_TWO a, KERF_TWO b, KERF_TWO c) {
  return __builtin_elementwise_fma(a.native(), b.native(), c.native());
}
KERF_DEVICE KERF_ONE __habs(KERF_ONE a) { return __builtin_elementwise_abs(a.data); }
KERF_DEVICE KERF_TWO __habs2(KERF_TWO a) { return __builtin_elementwise_abs(a.native()); }
KERF_DEVICE KERF_ONE __hmax(KERF_ONE a, KERF_ONE b) {
  return __builtin_elementwise_max(a.data, b.data);
}
KERF_DEVICE KERF_ONE __hmin(KERF_ONE a, KERF_ONE b) {
  return __builtin_elementwise_min(a.data, b.data);
}
KERF_DEVICE KERF_TWO __hmax2(KERF_TWO a, KERF_TWO b) {
  return {__hmax(a.x, b.x), __hmax(a.y, b.y)};
}
KERF_DEVICE KERF_TWO __hmin2(KERF_TWO a, KERF_TWO b) {
  return {__hmin(a.x, b.x), __hmin(a.y, b.y)};
}

#define KERF_FUNCTION(name, result)                           \
  KERF_DEVICE KERF_ONE h##name(KERF_ONE a) { return result; } \
  KERF_DEVICE KERF_TWO h2##name(KERF_TWO a) { return {h##name(a.x), h##name(a.y)}; }
KERF_FUNCTION(exp, __builtin_elementwise_exp(a.data))
KERF_FUNCTION(exp2, __builtin_elementwise_exp2(a.data))
KERF_FUNCTION(exp10, __builtin_elementwise_exp10(a.data))
KERF_FUNCTION(log, __builtin_elementwise_log(a.data))
KERF_FUNCTION(log2, __builtin_elementwise_log2(a.data))
KERF_FUNCTION(log10, __builtin_elementwise_log10(a.data))
KERF_FUNCTION(sqrt, __builtin_elementwise_sqrt(a.data))
KERF_FUNCTION(sin, __builtin_elementwise_sin(a.data))
KERF_FUNCTION(cos, __builtin_elementwise_cos(a.data))
KERF_FUNCTION(floor, __builtin_elementwise_floor(a.data))
KERF_FUNCTION(ceil, __builtin_elementwise_ceil(a.data))
KERF_FUNCTION(trunc, __builtin_elementwise_trunc(a.data))
KERF_FUNCTION(rint, __builtin_elementwise_rint(a.data))
KERF_FUNCTION(rsqrt, rsqrtf(a))
KERF_FUNCTION(rcp, KERF_ONE(1) / a)

KERF_ANYWHERE KERF_ONE KERF_NAMED(__float2, )(float x) { return x; }
KERF_ANYWHERE KERF_ONE KERF_NAMED(__float2, _rn)(float x) { return x; }
KERF_ANYWHERE KERF_ONE KERF_NAMED(__double2, )(double x) { return x; }
KERF_ANYWHERE KERF_ONE KERF_NAMED(__int2, _rn)(int x) { return x; }
KERF_ANYWHERE KERF_ONE KERF_NAMED(__uint2, _rn)(unsigned x) { return x; }
KERF_ANYWHERE KERF_ONE KERF_NAMED(__ushort_as_, )(unsigned short x) { return KERF_RAW{x}; }
KERF_ANYWHERE KERF_ONE KERF_NAMED(__short_as_, )(short x) {
  return __builtin_bit_cast(KERF_RAW, x);
}
KERF_ANYWHERE KERF_ONE KERF_NAMED(__low2, )(KERF_TWO a) { return a.x; }
KERF_ANYWHERE KERF_ONE KERF_NAMED(__high2, )(KERF_TWO a) { return a.y; }
KERF_ANYWHERE float KERF_NAMED(__, 2float)(KERF_ONE a) { return a; }
KERF_DEVICE int KERF_NAMED(__, 2int_rn)(KERF_ONE a) { return __float2int_rn(a); }
KERF_ANYWHERE int KERF_NAMED(__, 2int_rz)(KERF_ONE a) { return float(a); }
KERF_ANYWHERE unsigned short KERF_NAMED(__, _as_ushort)(KERF_ONE a) {
  return __builtin_bit_cast(unsigned short, a);
}
KERF_ANYWHERE short KERF_NAMED(__, _as_short)(KERF_ONE a) { return __builtin_bit_cast(short, a); }
KERF_ANYWHERE KERF_TWO KERF_NAMED(make_, 2)(KERF_ONE x, KERF_ONE y) { return {x, y}; }
KERF_ANYWHERE KERF_TWO KERF_NAMED(__halves2, 2)(KERF_ONE x, KERF_ONE y) { return {x, y}; }
KERF_ANYWHERE KERF_TWO KERF_NAMED(__float2, 2_rn)(float x) { return {x, x}; }
KERF_ANYWHERE KERF_TWO KERF_NAMED(__floats2, 2_rn)(float x, float y) { return {x, y}; }
KERF_ANYWHERE KERF_TWO KERF_NAMED(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
KERF_ANYWHERE KERF_TWO KERF_NAMED(__low2, 2)(KERF_TWO a) { return {a.x, a.x}; }
KERF_ANYWHERE KERF_TWO KERF_NAMED(__high2, 2)(KERF_TWO a) { return {a.y, a.y}; }
KERF_ANYWHERE KERF_TWO KERF_NAMED(__lows2, 2)(KERF_TWO a, KERF_TWO b) { return {a.x, b.x}; }
KERF_ANYWHERE KERF_TWO KERF_NAMED(__highs2, 2)(KERF_TWO a, KERF_TWO b) { return {a.y, b.y}; }
KERF_ANYWHERE KERF_TWO __lowhigh2highlow(KERF_TWO a) { return {a.y, a.x}; }
KERF_ANYWHERE float2 KERF_NAMED(__, 22float2)(KERF_TWO a) { return {a.x, a.y}; }
KERF_ANYWHERE float __low2float(KERF_TWO a) { return a.x; }
KERF_ANYWHERE float __high2float(KERF_TWO a) { return a.y; }

KERF_DEVICE KERF_ONE unsafeAtomicAdd(KERF_ONE* at, KERF_ONE value) {
  return __hip_atomic_fetch_add(&at->data, value.data, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
KERF_DEVICE KERF_TWO unsafeAtomicAdd(KERF_TWO* at, KERF_TWO value) {
#if defined(__gfx942__) || defined(__gfx950__) || defined(__GFX12__)
  const auto bits = __builtin_bit_cast(KERF_PACKED __attribute__((ext_vector_type(2))), value);
  return __builtin_bit_cast(KERF_TWO, KERF_PACKED_ATOMIC((decltype(+bits)*)at, bits));
#else
  unsigned seen = *(unsigned*)at, expected;
  do {
    expected = seen;
    const KERF_TWO sum = __builtin_bit_cast(KERF_TWO, expected) + value;
    seen = atomicCAS((unsigned*)at, expected, __builtin_bit_cast(unsigned, sum));
  } while (seen != expected);
  return __builtin_bit_cast(KERF_TWO, seen);
#endif
}
// Templates, because programs written for releases that lack them define their own.
template <class = void>
KERF_DEVICE KERF_ONE atomicAdd(KERF_ONE* at, KERF_ONE value) {
  return unsafeAtomicAdd(at, value);
}
template <class = void>
KERF_DEVICE KERF_TWO atomicAdd(KERF_TWO* at, KERF_TWO value) {
  return unsafeAtomicAdd(at, value);
}

#undef KERF_PACKED
#undef KERF_PACKED_ATOMIC
#undef KERF_IF_BOTH
#undef KERF_ARITHMETIC
#undef KERF_COMPARISON
#undef KERF_FUNCTION
#undef KERF_ONE
#undef KERF_TWO
#undef KERF_RAW
#undef KERF_NATIVE
#undef KERF_NAMED
