// What everyday HIP programs use, host code included.
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_math_constants.h>
#include <hip/hip_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <limits>
#include <memory>
#include <vector>

__constant__ float weights[16];

__global__ void __launch_bounds__(256) vectors(float4* out, const float4* __restrict__ in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float4 sum = {0, 0, 0, 0};
    sum += 2 * in[i] - make_float4(1, 2, 3, weights[3]) / 4.0f;
    out[i] = -sum;
  }
}

template <class T>
__global__ __launch_bounds__(128, 2) void math(T* data) {
  const T x = data[hipThreadIdx_x];
  T sine, cosine;
  sincos(x, &sine, &cosine);
  data[threadIdx.x] = exp(x) + std::log(x) + pow(x, sine) + tanh(x) + erf(x) + rsqrt(x) + atan2(x, cosine) +
                      std::max(x, T(1)) + fmod(x, T(3)) + min(x, sqrt(x)) + std::numeric_limits<T>::min();
}

__global__ void intrinsics(float* data, unsigned* bits) {
  const float x = data[threadIdx.x];
  const unsigned b = bits[threadIdx.x];
  data[threadIdx.x] = __expf(x) + __logf(x) + __sinf(x) + __fdividef(x, 3) + __fmaf_rn(x, x, x) +
                      __saturatef(x) + __fsqrt_rn(x) + __powf(x, x) + fmaxf(x, __ldg(data));
  bits[threadIdx.x] = __popc(b) + __clz(b) + __ffs(b) + __brev(b) + __umulhi(b, b) + __mul24(b, 3) +
                      __float_as_uint(x) + __float2int_rn(x) + __byte_perm(b, 1, 0x1234) + min(b, 7u);
}

__global__ void reduce(const double* in, double* total, unsigned long long* votes, int* most) {
  extern __shared__ double partial[];
  double sum = in[threadIdx.x];
  for (int by = warpSize / 2; by > 0; by /= 2) sum += __shfl_down(sum, by);
  partial[threadIdx.x / warpSize] = __shfl(sum, 0) + __shfl_xor_sync(~0ull, 1.0f, 1);
  __syncthreads();
  atomicAdd(total, partial[threadIdx.x]);
  unsafeAtomicAdd(total + 1, sum);
  atomicOr(votes, __ballot(sum > 0));
  __threadfence();
  static_assert(warpSize == __AMDGCN_WAVEFRONT_SIZE);
  const auto tile = cooperative_groups::tiled_partition<16>(cooperative_groups::this_thread_block());
  total[2] = tile.shfl_xor(sum, 1) * HIP_PI;
  if (__any(sum > 1)) atomicCAS(most, 0, atomicMax(most + 1, __syncthreads_count(sum > 2)));
}

__global__ void narrow(half* a, half2* b, __hip_bfloat16* c, __hip_bfloat162* d, hip_bfloat16* e) {
  const int i = threadIdx.x;
  a[i] = __hadd(a[i] * a[i + 1], hexp(__float2half(1.5f * __half2float(a[i]))));
  b[i] = __hfma2(b[i], __floats2half2_rn(1, 2), __half2half2(__shfl_xor(a[i], 1)));
  c[i] = c[i] > c[0] ? __float2bfloat16(__bfloat162float(c[i]) + float(a[i])) : -c[i];
  d[i] = __hmul2(d[i], __float22bfloat162_rn(__half22float2(b[i])));
  e[i] += hip_bfloat16(2 * static_cast<float>(e[i + 1]));
  atomicAdd(a, static_cast<half>(c[1]));
  unsafeAtomicAdd(b, b[1]);
  unsafeAtomicAdd(d, d[1]);
}

__global__ void debugging(const int* in) {
  assert(in != nullptr);
  int copy;
  memcpy(&copy, in, sizeof copy);
  printf("%d\n", copy);
}

int main() {
  std::vector<float> host(1024);
  float* data = nullptr;
  hipDeviceProp_t gpu;
  hipStream_t stream;
  hipGetDeviceProperties(&gpu, 0);
  hipStreamCreate(&stream);
  if (const hipError_t error = hipMalloc(&data, 4096); error != hipSuccess)
    std::cerr << hipGetErrorString(error) << '\n';
  hipMemcpy(data, host.data(), 4096, hipMemcpyHostToDevice);
  hipMemcpyToSymbol(HIP_SYMBOL(weights), host.data(), 64);
  int blocks = 0;
  hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, math<float>, 128, 0);
  math<float><<<dim3(gpu.multiProcessorCount, 2), 128, 0, stream>>>(data);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(math<double>), dim3(1), dim3(128), 0, 0, nullptr);
  printf("%d\n", std::min(blocks, 1));
  return hipDeviceSynchronize();
}
