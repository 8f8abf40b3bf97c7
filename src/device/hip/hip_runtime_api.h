// Host code is parsed and never built, so declarations are enough, and enumerators need no values.
#pragma once

#include <hip/hip_vector_types.h>
#include <hip/hip_version.h>

enum hipError_t {
  hipSuccess,
  hipErrorInvalidValue,
  hipErrorOutOfMemory,
  hipErrorMemoryAllocation,
  hipErrorNotInitialized,
  hipErrorInvalidConfiguration,
  hipErrorInvalidDevice,
  hipErrorNoDevice,
  hipErrorNotReady,
  hipErrorLaunchFailure,
  hipErrorNotSupported,
  hipErrorUnknown
};
enum hipMemcpyKind {
  hipMemcpyHostToHost,
  hipMemcpyHostToDevice,
  hipMemcpyDeviceToHost,
  hipMemcpyDeviceToDevice,
  hipMemcpyDefault
};
enum hipDeviceAttribute_t {
  hipDeviceAttributeMultiprocessorCount,
  hipDeviceAttributeWarpSize,
  hipDeviceAttributeMaxThreadsPerBlock,
  hipDeviceAttributeMaxThreadsPerMultiProcessor,
  hipDeviceAttributeMaxSharedMemoryPerBlock,
  hipDeviceAttributeMaxRegistersPerBlock,
  hipDeviceAttributeClockRate,
  hipDeviceAttributeWallClockRate,
  hipDeviceAttributeL2CacheSize,
  hipDeviceAttributeMemoryClockRate,
  hipDeviceAttributeMemoryBusWidth
};
enum hipFuncAttribute {
  hipFuncAttributeMaxDynamicSharedMemorySize,
  hipFuncAttributePreferredSharedMemoryCarveout
};
enum hipStreamCaptureMode {
  hipStreamCaptureModeGlobal,
  hipStreamCaptureModeThreadLocal,
  hipStreamCaptureModeRelaxed
};
enum : unsigned {
  hipStreamDefault,
  hipStreamNonBlocking,
  hipEventDefault,
  hipEventBlockingSync,
  hipEventDisableTiming,
  hipHostMallocDefault,
  hipHostMallocPortable,
  hipHostMallocMapped,
  hipHostMallocCoherent,
  hipHostMallocNonCoherent,
  hipHostRegisterDefault,
  hipMemAttachGlobal
};

using hipStream_t = struct ihipStream_t*;
using hipEvent_t = struct ihipEvent_t*;
using hipModule_t = struct ihipModule_t*;
using hipFunction_t = struct ihipModuleSymbol_t*;
using hipGraph_t = struct ihipGraph*;
using hipGraphExec_t = struct hipGraphExec*;
using hipDevice_t = int;
using hipDeviceptr_t = void*;
#define hipStreamPerThread ((hipStream_t)2)

struct hipDeviceProp_t {
  char name[256], gcnArchName[256];
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerMultiprocessor,
      maxSharedMemoryPerMultiProcessor;
  int major, minor, multiProcessorCount, warpSize, regsPerBlock, maxThreadsPerBlock,
      maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3], clockRate, memoryClockRate,
      memoryBusWidth, l2CacheSize, pciBusID, pciDeviceID, cooperativeLaunch, managedMemory;
};
struct hipFuncAttributes {
  size_t sharedSizeBytes, localSizeBytes, constSizeBytes;
  int numRegs, maxThreadsPerBlock, maxDynamicSharedSizeBytes;
};

// What <<<>>> stands for.
extern "C" hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0,
                                                 hipStream_t stream = nullptr);
extern "C" hipError_t hipLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                      size_t shared = 0, hipStream_t stream = nullptr);

const char* hipGetErrorString(hipError_t error);
const char* hipGetErrorName(hipError_t error);

// The arguments of a host call cannot change a kernel, so any are accepted.
#define KERF_HOST_CALL(name)    \
  template <class... Arguments> \
  hipError_t name(Arguments&&...);
KERF_HOST_CALL(hipInit)
KERF_HOST_CALL(hipGetLastError)
KERF_HOST_CALL(hipPeekAtLastError)
KERF_HOST_CALL(hipRuntimeGetVersion)
KERF_HOST_CALL(hipDriverGetVersion)
KERF_HOST_CALL(hipGetDevice)
KERF_HOST_CALL(hipSetDevice)
KERF_HOST_CALL(hipGetDeviceCount)
KERF_HOST_CALL(hipGetDeviceProperties)
KERF_HOST_CALL(hipDeviceGetAttribute)
KERF_HOST_CALL(hipDeviceSynchronize)
KERF_HOST_CALL(hipDeviceReset)
KERF_HOST_CALL(hipDeviceCanAccessPeer)
KERF_HOST_CALL(hipDeviceEnablePeerAccess)
KERF_HOST_CALL(hipMalloc)
KERF_HOST_CALL(hipMallocAsync)
KERF_HOST_CALL(hipMallocManaged)
KERF_HOST_CALL(hipMallocPitch)
KERF_HOST_CALL(hipMallocHost)
KERF_HOST_CALL(hipHostMalloc)
KERF_HOST_CALL(hipHostAlloc)
KERF_HOST_CALL(hipHostRegister)
KERF_HOST_CALL(hipHostUnregister)
KERF_HOST_CALL(hipHostGetDevicePointer)
KERF_HOST_CALL(hipFree)
KERF_HOST_CALL(hipFreeAsync)
KERF_HOST_CALL(hipFreeHost)
KERF_HOST_CALL(hipHostFree)
KERF_HOST_CALL(hipMemGetInfo)
KERF_HOST_CALL(hipMemPrefetchAsync)
KERF_HOST_CALL(hipMemcpy)
KERF_HOST_CALL(hipMemcpyAsync)
KERF_HOST_CALL(hipMemcpyWithStream)
KERF_HOST_CALL(hipMemcpy2D)
KERF_HOST_CALL(hipMemcpy2DAsync)
KERF_HOST_CALL(hipMemcpyHtoD)
KERF_HOST_CALL(hipMemcpyDtoH)
KERF_HOST_CALL(hipMemcpyDtoD)
KERF_HOST_CALL(hipMemcpyPeer)
KERF_HOST_CALL(hipMemcpyPeerAsync)
KERF_HOST_CALL(hipMemcpyToSymbol)
KERF_HOST_CALL(hipMemcpyToSymbolAsync)
KERF_HOST_CALL(hipMemcpyFromSymbol)
KERF_HOST_CALL(hipMemcpyFromSymbolAsync)
KERF_HOST_CALL(hipGetSymbolAddress)
KERF_HOST_CALL(hipMemset)
KERF_HOST_CALL(hipMemsetAsync)
KERF_HOST_CALL(hipStreamCreate)
KERF_HOST_CALL(hipStreamCreateWithFlags)
KERF_HOST_CALL(hipStreamCreateWithPriority)
KERF_HOST_CALL(hipStreamDestroy)
KERF_HOST_CALL(hipStreamSynchronize)
KERF_HOST_CALL(hipStreamQuery)
KERF_HOST_CALL(hipStreamWaitEvent)
KERF_HOST_CALL(hipStreamBeginCapture)
KERF_HOST_CALL(hipStreamEndCapture)
KERF_HOST_CALL(hipGraphInstantiate)
KERF_HOST_CALL(hipGraphLaunch)
KERF_HOST_CALL(hipGraphDestroy)
KERF_HOST_CALL(hipGraphExecDestroy)
KERF_HOST_CALL(hipEventCreate)
KERF_HOST_CALL(hipEventCreateWithFlags)
KERF_HOST_CALL(hipEventRecord)
KERF_HOST_CALL(hipEventQuery)
KERF_HOST_CALL(hipEventSynchronize)
KERF_HOST_CALL(hipEventElapsedTime)
KERF_HOST_CALL(hipEventDestroy)
KERF_HOST_CALL(hipFuncSetAttribute)
KERF_HOST_CALL(hipFuncGetAttributes)
KERF_HOST_CALL(hipOccupancyMaxActiveBlocksPerMultiprocessor)
KERF_HOST_CALL(hipOccupancyMaxPotentialBlockSize)
KERF_HOST_CALL(hipLaunchCooperativeKernel)
KERF_HOST_CALL(hipModuleLoad)
KERF_HOST_CALL(hipModuleLoadData)
KERF_HOST_CALL(hipModuleUnload)
KERF_HOST_CALL(hipModuleGetFunction)
KERF_HOST_CALL(hipModuleLaunchKernel)
