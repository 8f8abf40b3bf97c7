// Workgroups and tiles. Groups that span the grid need ROCm.
#pragma once

#include <hip/hip_runtime.h>

namespace cooperative_groups {

struct thread_block {
  static KERF_DEVICE dim3 group_index() { return blockIdx; }
  static KERF_DEVICE dim3 thread_index() { return threadIdx; }
  static KERF_DEVICE dim3 group_dim() { return blockDim; }
  static KERF_DEVICE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static KERF_DEVICE unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static KERF_DEVICE void sync() { __syncthreads(); }
};

#define KERF_TILE_SHUFFLE(name)                \
  template <class T>                           \
  static KERF_DEVICE T name(T value, int by) { \
    return __##name(value, by, Size);          \
  }

template <unsigned Size, class Parent = void>
struct thread_block_tile {
  static KERF_DEVICE constexpr unsigned size() { return Size; }
  static KERF_DEVICE unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  static KERF_DEVICE unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
  static KERF_DEVICE unsigned meta_group_size() { return (thread_block::size() + Size - 1) / Size; }
  static KERF_DEVICE void sync() { __syncwarp(); }
  KERF_TILE_SHUFFLE(shfl)
  KERF_TILE_SHUFFLE(shfl_up)
  KERF_TILE_SHUFFLE(shfl_down)
  KERF_TILE_SHUFFLE(shfl_xor)
};

KERF_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned Size>
KERF_DEVICE thread_block_tile<Size> tiled_partition(const thread_block&) {
  return {};
}
template <class Group>
KERF_DEVICE void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
