// OpenCL's built-in functions, for where there is no device library. clang declares a built-in only
// if nothing else has its name, so each name here needs all of its overloads.
#pragma once

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define KERF_CL static inline __attribute__((overloadable, always_inline))

// The hidden kernel arguments: workgroup counts at byte 0, offsets at 40 and dimensions at 64.
#define KERF_HIDDEN(T, index) ((__constant T*)__builtin_amdgcn_implicitarg_ptr())[index]
#define KERF_BY_AXIS(builtin, otherwise) \
  (axis == 0 ? builtin##_x() : axis == 1 ? builtin##_y() : axis == 2 ? builtin##_z() : otherwise)
KERF_CL uint get_work_dim(void) { return KERF_HIDDEN(ushort, 32); }
KERF_CL size_t get_local_id(uint axis) { return KERF_BY_AXIS(__builtin_amdgcn_workitem_id, 0); }
KERF_CL size_t get_group_id(uint axis) { return KERF_BY_AXIS(__builtin_amdgcn_workgroup_id, 0); }
KERF_CL size_t get_local_size(uint axis) {
  return KERF_BY_AXIS(__builtin_amdgcn_workgroup_size, 1);
}
KERF_CL size_t get_enqueued_local_size(uint axis) { return get_local_size(axis); }
KERF_CL size_t get_num_groups(uint axis) { return axis < 3 ? KERF_HIDDEN(uint, axis) : 1; }
KERF_CL size_t get_global_offset(uint axis) { return axis < 3 ? KERF_HIDDEN(ulong, 5 + axis) : 0; }
KERF_CL size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }
KERF_CL size_t get_global_id(uint axis) {
  return (uint)(get_group_id(axis) * get_local_size(axis) + get_local_id(axis)) +
         get_global_offset(axis);
}
KERF_CL size_t get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}
KERF_CL uint get_max_sub_group_size(void) { return __builtin_amdgcn_wavefrontsize(); }
KERF_CL uint get_sub_group_id(void) { return get_local_linear_id() / get_max_sub_group_size(); }
KERF_CL uint get_sub_group_local_id(void) {
  return get_local_linear_id() % get_max_sub_group_size();
}

#define KERF_FENCE(order)                                \
  if (flags == CLK_LOCAL_MEM_FENCE)                      \
    __builtin_amdgcn_fence(order, "workgroup", "local"); \
  else if (flags)                                        \
  __builtin_amdgcn_fence(order, "workgroup")
KERF_CL void mem_fence(cl_mem_fence_flags flags) { KERF_FENCE(__ATOMIC_ACQ_REL); }
KERF_CL void read_mem_fence(cl_mem_fence_flags flags) { KERF_FENCE(__ATOMIC_ACQUIRE); }
KERF_CL void write_mem_fence(cl_mem_fence_flags flags) { KERF_FENCE(__ATOMIC_RELEASE); }
KERF_CL void barrier(cl_mem_fence_flags flags) {
  write_mem_fence(flags);
  __builtin_amdgcn_s_barrier();
  read_mem_fence(flags);
}
KERF_CL void work_group_barrier(cl_mem_fence_flags flags) { barrier(flags); }
KERF_CL void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (scope > memory_scope_work_group) __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
  barrier(flags);
  if (scope > memory_scope_work_group) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
}

#define KERF_ATOMIC(name, builtin, T, space)                            \
  KERF_CL T name(volatile space T* at, T value) {                       \
    return builtin(at, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE); \
  }
#define KERF_ATOMICS_IN(prefix, T, space)                                             \
  KERF_ATOMIC(prefix##_add, __scoped_atomic_fetch_add, T, space)                      \
  KERF_ATOMIC(prefix##_sub, __scoped_atomic_fetch_sub, T, space)                      \
  KERF_ATOMIC(prefix##_min, __scoped_atomic_fetch_min, T, space)                      \
  KERF_ATOMIC(prefix##_max, __scoped_atomic_fetch_max, T, space)                      \
  KERF_ATOMIC(prefix##_and, __scoped_atomic_fetch_and, T, space)                      \
  KERF_ATOMIC(prefix##_or, __scoped_atomic_fetch_or, T, space)                        \
  KERF_ATOMIC(prefix##_xor, __scoped_atomic_fetch_xor, T, space)                      \
  KERF_ATOMIC(prefix##_xchg, __scoped_atomic_exchange_n, T, space)                    \
  KERF_CL T prefix##_inc(volatile space T* at) { return prefix##_add(at, (T)1); }     \
  KERF_CL T prefix##_dec(volatile space T* at) { return prefix##_sub(at, (T)1); }     \
  KERF_CL T prefix##_cmpxchg(volatile space T* at, T expected, T value) {             \
    __scoped_atomic_compare_exchange_n(at, &expected, value, false, __ATOMIC_RELAXED, \
                                       __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);      \
    return expected;                                                                  \
  }
#define KERF_ATOMICS(prefix, T) \
  KERF_ATOMICS_IN(prefix, T, __global) KERF_ATOMICS_IN(prefix, T, __local)
KERF_ATOMICS(atomic, int)
KERF_ATOMICS(atomic, uint)
KERF_ATOMICS(atom, int)
KERF_ATOMICS(atom, uint)
KERF_ATOMICS(atom, long)
KERF_ATOMICS(atom, ulong)
KERF_CL float atomic_xchg(volatile __global float* at, float value) {
  return as_float(atomic_xchg((volatile __global int*)at, as_int(value)));
}
KERF_CL float atomic_xchg(volatile __local float* at, float value) {
  return as_float(atomic_xchg((volatile __local int*)at, as_int(value)));
}

#include <kerf/opencl_math.h>
