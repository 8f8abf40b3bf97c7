#pragma once

#include <kerf/qualifiers.h>

// Overloads and not templates, so that arguments convert and a program can add overloads of its
// own.
#define KERF_ATOMIC(T, name, builtin)                                       \
  KERF_DEVICE T name(T* at, T value) {                                      \
    return builtin(at, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);  \
  }                                                                         \
  KERF_DEVICE T name##_system(T* at, T value) {                             \
    return builtin(at, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM); \
  }
#define KERF_COMPARE_AND_SWAP(T, name, scope)                                                      \
  KERF_DEVICE T name(T* at, T expected, T value) {                                                 \
    __hip_atomic_compare_exchange_strong(at, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, \
                                         scope);                                                   \
    return expected;                                                                               \
  }
#define KERF_NUMBER_ATOMICS(T)                                              \
  KERF_ATOMIC(T, atomicAdd, __hip_atomic_fetch_add)                         \
  KERF_ATOMIC(T, atomicMin, __hip_atomic_fetch_min)                         \
  KERF_ATOMIC(T, atomicMax, __hip_atomic_fetch_max)                         \
  KERF_ATOMIC(T, atomicExch, __hip_atomic_exchange)                         \
  KERF_DEVICE T atomicSub(T* at, T value) { return atomicAdd(at, -value); } \
  KERF_COMPARE_AND_SWAP(T, atomicCAS, __HIP_MEMORY_SCOPE_AGENT)             \
  KERF_COMPARE_AND_SWAP(T, atomicCAS_system, __HIP_MEMORY_SCOPE_SYSTEM)
#define KERF_INTEGER_ATOMICS(T)                     \
  KERF_NUMBER_ATOMICS(T)                            \
  KERF_ATOMIC(T, atomicAnd, __hip_atomic_fetch_and) \
  KERF_ATOMIC(T, atomicOr, __hip_atomic_fetch_or)   \
  KERF_ATOMIC(T, atomicXor, __hip_atomic_fetch_xor)
#define KERF_FLOAT_ATOMICS(T)                                                               \
  KERF_NUMBER_ATOMICS(T)                                                                    \
  KERF_DEVICE T safeAtomicAdd(T* at, T value) { return atomicAdd(at, value); }              \
  KERF_DEVICE T unsafeAtomicAdd(T* at, T value) {                                           \
    [[clang::atomic(no_remote_memory, no_fine_grained_memory, ignore_denormal_mode)]] {     \
      return __hip_atomic_fetch_add(at, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); \
    }                                                                                       \
  }

KERF_INTEGER_ATOMICS(int)
KERF_INTEGER_ATOMICS(unsigned)
KERF_INTEGER_ATOMICS(unsigned long)
KERF_INTEGER_ATOMICS(long long)
KERF_INTEGER_ATOMICS(unsigned long long)
KERF_FLOAT_ATOMICS(float)
KERF_FLOAT_ATOMICS(double)
KERF_COMPARE_AND_SWAP(unsigned short, atomicCAS, __HIP_MEMORY_SCOPE_AGENT)

KERF_DEVICE unsigned atomicInc(unsigned* at, unsigned limit) {
  return __builtin_amdgcn_atomic_inc32(at, limit, __ATOMIC_RELAXED, "agent");
}
KERF_DEVICE unsigned atomicDec(unsigned* at, unsigned limit) {
  return __builtin_amdgcn_atomic_dec32(at, limit, __ATOMIC_RELAXED, "agent");
}
