#pragma once

#include <kerf/qualifiers.h>

template <class T, unsigned _Lanes>
struct HIP_vector_type;

#define KERF_VECTOR_MEMBERS                                 \
  using value_type = T;                                     \
  HIP_vector_type() = default;                              \
  KERF_ANYWHERE T& operator[](size_t i) { return (&x)[i]; } \
  KERF_ANYWHERE const T& operator[](size_t i) const { return (&x)[i]; }
#define KERF_AS_T(value) static_cast<T>(value)

template <class T>
struct HIP_vector_type<T, 1> {
  T x;
  KERF_VECTOR_MEMBERS
  KERF_ANYWHERE constexpr HIP_vector_type(T a) : x(a) {}
};
template <class T>
struct alignas(2 * sizeof(T)) HIP_vector_type<T, 2> {
  T x, y;
  KERF_VECTOR_MEMBERS
  KERF_ANYWHERE constexpr explicit HIP_vector_type(T a) : x(a), y(a) {}
  template <class _X, class _Y>
  KERF_ANYWHERE constexpr HIP_vector_type(_X a, _Y b) : x(KERF_AS_T(a)), y(KERF_AS_T(b)) {}
};
template <class T>
struct HIP_vector_type<T, 3> {
  T x, y, z;
  KERF_VECTOR_MEMBERS
  KERF_ANYWHERE constexpr explicit HIP_vector_type(T a) : x(a), y(a), z(a) {}
  template <class _X, class _Y, class _Z>
  KERF_ANYWHERE constexpr HIP_vector_type(_X a, _Y b, _Z c)
      : x(KERF_AS_T(a)), y(KERF_AS_T(b)), z(KERF_AS_T(c)) {}
};
template <class T>
struct alignas(4 * sizeof(T)) HIP_vector_type<T, 4> {
  T x, y, z, w;
  KERF_VECTOR_MEMBERS
  KERF_ANYWHERE constexpr explicit HIP_vector_type(T a) : x(a), y(a), z(a), w(a) {}
  template <class _X, class _Y, class _Z, class _W>
  KERF_ANYWHERE constexpr HIP_vector_type(_X a, _Y b, _Z c, _W d)
      : x(KERF_AS_T(a)), y(KERF_AS_T(b)), z(KERF_AS_T(c)), w(KERF_AS_T(d)) {}
};

#define KERF_VECTOR HIP_vector_type<T, _Lanes>
#define KERF_FOR_VECTOR               \
  template <class T, unsigned _Lanes> \
  KERF_ANYWHERE
#define KERF_FOR_SCALAR                                               \
  template <class T, unsigned _Lanes, class _Scalar,                  \
            std::enable_if_t<std::is_arithmetic_v<_Scalar>, int> = 0> \
  KERF_ANYWHERE
#define KERF_VECTOR_OPERATOR(op)                                                           \
  KERF_FOR_VECTOR KERF_VECTOR& operator op## = (KERF_VECTOR & a, const KERF_VECTOR& b) {   \
    a.x op## = b.x;                                                                        \
    if constexpr (_Lanes > 1) a.y op## = b.y;                                              \
    if constexpr (_Lanes > 2) a.z op## = b.z;                                              \
    if constexpr (_Lanes > 3) a.w op## = b.w;                                              \
    return a;                                                                              \
  }                                                                                        \
  KERF_FOR_SCALAR KERF_VECTOR& operator op## = (KERF_VECTOR & a, _Scalar b) {              \
    return a op## = KERF_VECTOR(b);                                                        \
  }                                                                                        \
  KERF_FOR_VECTOR KERF_VECTOR operator op(KERF_VECTOR a, const KERF_VECTOR& b) {           \
    return a op## = b;                                                                     \
  }                                                                                        \
  KERF_FOR_SCALAR KERF_VECTOR operator op(KERF_VECTOR a, _Scalar b) { return a op## = b; } \
  KERF_FOR_SCALAR KERF_VECTOR operator op(_Scalar a, const KERF_VECTOR& b) {               \
    return KERF_VECTOR(a) op b;                                                            \
  }
KERF_VECTOR_OPERATOR(+)
KERF_VECTOR_OPERATOR(-)
KERF_VECTOR_OPERATOR(*)
KERF_VECTOR_OPERATOR(/)
KERF_VECTOR_OPERATOR(%)
KERF_VECTOR_OPERATOR(&)
KERF_VECTOR_OPERATOR(|)
KERF_VECTOR_OPERATOR(^)
KERF_VECTOR_OPERATOR(<<)
KERF_VECTOR_OPERATOR(>>)
KERF_FOR_VECTOR KERF_VECTOR operator-(const KERF_VECTOR& a) { return a * -1; }
KERF_FOR_VECTOR KERF_VECTOR operator~(const KERF_VECTOR& a) { return a ^ -1; }
KERF_FOR_VECTOR bool operator==(const KERF_VECTOR& a, const KERF_VECTOR& b) {
  bool same = true;
  for (unsigned i = 0; i < _Lanes; ++i) same &= a[i] == b[i];
  return same;
}
KERF_FOR_VECTOR bool operator!=(const KERF_VECTOR& a, const KERF_VECTOR& b) { return !(a == b); }

#define KERF_VECTORS_OF(name, T)                                                      \
  using name##1 = HIP_vector_type<T, 1>;                                              \
  using name##2 = HIP_vector_type<T, 2>;                                              \
  using name##3 = HIP_vector_type<T, 3>;                                              \
  using name##4 = HIP_vector_type<T, 4>;                                              \
  KERF_ANYWHERE constexpr name##1 make_##name##1(T x) { return {x}; }                 \
  KERF_ANYWHERE constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  KERF_ANYWHERE constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  KERF_ANYWHERE constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
KERF_VECTORS_OF(char, char)
KERF_VECTORS_OF(uchar, unsigned char)
KERF_VECTORS_OF(short, short)
KERF_VECTORS_OF(ushort, unsigned short)
KERF_VECTORS_OF(int, int)
KERF_VECTORS_OF(uint, unsigned)
KERF_VECTORS_OF(long, long)
KERF_VECTORS_OF(ulong, unsigned long)
KERF_VECTORS_OF(longlong, long long)
KERF_VECTORS_OF(ulonglong, unsigned long long)
KERF_VECTORS_OF(float, float)
KERF_VECTORS_OF(double, double)

struct dim3 {
  uint32_t x, y, z;
  KERF_ANYWHERE constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};
