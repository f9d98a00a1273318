#pragma once

#include <hip/hip_runtime_api.h>

#include <cstddef>

// hipDeviceProp_t as each version lays it out, since a build sees the headers of only one. The fields that we
// fill have HIP's names. Runs of others are lumped together, and stay zero.
namespace gcnkit::hip {

// HIP 5, and hipGetDeviceProperties by that name in every version.
struct PropertiesR0000 {
  char name[256];
  std::size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int clockRate, memoryClockRate, memoryBusWidth;
  std::size_t totalConstMem;
  int major, minor, multiProcessorCount, l2CacheSize, maxThreadsPerMultiProcessor, computeMode;
  int clockInstructionRate;
  hipDeviceArch_t arch;
  int concurrentKernels, pciDomainID, pciBusID, pciDeviceID;
  std::size_t maxSharedMemoryPerMultiProcessor;
  int isMultiGpuBoard, canMapHostMemory, gcnArch;
  char gcnArchName[256];
  int integrated, cooperativeLaunches[2], textureLimits[7];
  void* flushRegisters[2];
  std::size_t memPitch, textureAlignment, texturePitchAlignment;
  int timeoutToRevision[9];
  int managedMemory, directManagedMemAccessFromHost, concurrentManagedAccess, pageableAccess[2];
};

// HIP 6 and 7, whose headers turn hipGetDeviceProperties into hipGetDevicePropertiesR0600.
struct PropertiesR0600 {
  char name[256];
  hipUUID uuid;
  int luid[3];
  std::size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize;
  std::size_t memPitch;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], clockRate;
  std::size_t totalConstMem;
  int major, minor;
  std::size_t textureAlignment, texturePitchAlignment;
  int deviceOverlap, multiProcessorCount, kernelExecTimeoutEnabled, integrated, canMapHostMemory, computeMode;
  int textureLimits[26], surfaceLimits[14];
  std::size_t surfaceAlignment;
  int concurrentKernels, eccEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver, asyncEngineCount;
  int unifiedAddressing, memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize;
  int maxThreadsPerMultiProcessor, streamPrioritiesSupported, l1Caches[2];
  std::size_t sharedMemPerMultiprocessor;
  int regsPerMultiprocessor, managedMemory, boardToPageableAccess[5], concurrentManagedAccess;
  int computePreemptionSupported, canUseHostPointerForRegisteredMem, cooperativeLaunches[2];
  std::size_t sharedMemPerBlockOptin;
  int pageableAndDirectAccess[2], maxBlocksPerMultiProcessor, accessPolicyMaxWindowSize;
  std::size_t reservedSharedMemPerBlock;
  int hostRegisterSupported, otherAbilities[12], reserved[95];
  char gcnArchName[256];
  std::size_t maxSharedMemoryPerMultiProcessor;
  int clockInstructionRate;
  hipDeviceArch_t arch;
  void* flushRegisters[2];
  int unmatchedToRevision[6];
};

}  // namespace gcnkit::hip
