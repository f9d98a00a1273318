// What a program can ask about a kernel: its attributes and its occupancy.
#include <algorithm>
#include <climits>

#include "hip/fat_binaries.h"
#include "object/occupancy.h"

using namespace gcnkit;
using namespace gcnkit::hip;

namespace {

// A kernel comes as a module's handle, or as a compiled program's host address.
std::shared_ptr<const Function> functionAt(hipFunction_t handle) { return runtime().functions.get(handle); }
std::shared_ptr<const Function> functionAt(const void* hostFunction) {
  return functionAt(registeredFunction(hostFunction, currentGpu()));
}

const Target& targetOf(const Function& function) { return *function.module->gpu->device.id().target; }

hipFuncAttributes attributesOf(const Function& function) {
  const Kernel& kernel = *function.kernel;
  const Gpu& gpu = *function.module->gpu;
  const unsigned lds = targetOf(function).ldsBytes;
  hipFuncAttributes attributes{};
  attributes.maxThreadsPerBlock = static_cast<int>(function.maxGroupSize());
  attributes.sharedSizeBytes = kernel.descriptor.ldsBytes;
  attributes.localSizeBytes = kernel.descriptor.scratchBytes;
  attributes.numRegs = static_cast<int>(kernel.metadata.vgprs);
  attributes.maxDynamicSharedSizeBytes = static_cast<int>(lds - std::min(lds, kernel.descriptor.ldsBytes));
  attributes.ptxVersion = attributes.binaryVersion = gpu.majorVersion() * 10 + gpu.minorVersion();
  return attributes;
}

std::size_t attributeOf(const hipFuncAttributes& attributes, hipFunction_attribute attribute) {
  switch (attribute) {
    case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return attributes.maxThreadsPerBlock;
    case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return attributes.sharedSizeBytes;
    case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return attributes.localSizeBytes;
    case HIP_FUNC_ATTRIBUTE_NUM_REGS: return attributes.numRegs;
    case HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return attributes.maxDynamicSharedSizeBytes;
    case HIP_FUNC_ATTRIBUTE_PTX_VERSION:
    case HIP_FUNC_ATTRIBUTE_BINARY_VERSION: return attributes.binaryVersion;
    case HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
    case HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA:
    case HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return 0;
    default: throw Failure{hipErrorInvalidValue};
  }
}

// HIP is more careful than the hardware: it counts 32 waves in a compute unit at most, and one unit's LDS in
// a workgroup processor.
Occupancy hipOccupancyOf(const Function& function, unsigned groupSize, std::size_t dynamicLdsBytes) {
  const KernelDescriptor& descriptor = function.kernel->descriptor;
  const Target& target = targetOf(function);
  const std::uint32_t dynamic = std::min<std::size_t>(dynamicLdsBytes, UINT32_MAX);
  Occupancy occupancy = occupancyOf(*function.kernel, target, groupSize, dynamic);
  const unsigned wavesOfGroup = (groupSize + descriptor.waveSize - 1) / descriptor.waveSize;
  const std::uint64_t lds = std::max<std::uint64_t>(std::uint64_t{descriptor.ldsBytes} + dynamic, 1);
  occupancy.groupsPerUnit = std::min<std::uint64_t>(
      {occupancy.groupsPerUnit, (descriptor.processorMode ? 64 : 32) / wavesOfGroup, target.ldsBytes / lds});
  return occupancy;
}

hipError_t activeBlocks(int* blocks, auto kernel, int blockSize, std::size_t dynamicLdsBytes,
                        unsigned flags) {
  return api([&] {
    require(blocks && blockSize > 0 && flags <= 1);
    const auto function = functionAt(kernel);
    const bool fits = static_cast<unsigned>(blockSize) <= emu::kMaxGroupSize;
    *blocks =
        fits ? static_cast<int>(hipOccupancyOf(*function, blockSize, dynamicLdsBytes).groupsPerUnit) : 0;
  });
}

// The largest block that a unit can hold, and the grid that fills the card with it.
hipError_t bestBlock(int* gridSize, int* blockSize, auto kernel, std::size_t dynamicLdsBytes, int limit,
                     unsigned flags) {
  return api([&] {
    require(gridSize && blockSize && flags <= 1);
    const auto function = functionAt(kernel);
    const unsigned waveSize = function->kernel->descriptor.waveSize;
    unsigned size = std::min<unsigned>(limit > 0 ? limit : INT_MAX, function->maxGroupSize());
    while (size > waveSize && hipOccupancyOf(*function, size, 0).groupsPerUnit == 0)
      size = (size - 1) / waveSize * waveSize;
    const Occupancy occupancy = hipOccupancyOf(*function, size, dynamicLdsBytes);
    *blockSize = static_cast<int>(size);
    *gridSize = static_cast<int>(occupancy.groupsPerUnit * occupancy.units);
  });
}

const char* nameOf(auto kernel) {
  const char* name = nullptr;
  (void)api([&] { name = functionAt(kernel)->kernel->name.c_str(); });
  return name;
}

}  // namespace

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  return api([&] { give(value, attributeOf(attributesOf(*functionAt(function)), attribute)); });
}

hipError_t hipFuncGetAttributes(hipFuncAttributes* attributes, const void* hostFunction) {
  return api([&] { give(attributes, attributesOf(*functionAt(hostFunction))); });
}

// A launch may have all the LDS that there is without asking, as on ROCm, so these only check their values.
hipError_t hipFuncSetAttribute(const void* hostFunction, hipFuncAttribute attribute, int value) {
  return api([&] {
    const hipFuncAttributes attributes = attributesOf(*functionAt(hostFunction));
    require(static_cast<unsigned>(attribute) <= hipFuncAttributeMax);
    if (attribute == hipFuncAttributeMaxDynamicSharedMemorySize)
      require(value >= 0 && value <= attributes.maxDynamicSharedSizeBytes);
    if (attribute == hipFuncAttributePreferredSharedMemoryCarveout) require(value >= -1 && value <= 100);
  });
}

hipError_t hipFuncSetCacheConfig(const void* hostFunction, hipFuncCache_t config) {
  return hostFunction ? hipDeviceSetCacheConfig(config) : recordLastError(hipErrorInvalidDeviceFunction);
}

hipError_t hipFuncSetSharedMemConfig(const void* hostFunction, hipSharedMemConfig config) {
  return hostFunction ? hipDeviceSetSharedMemConfig(config) : recordLastError(hipErrorInvalidDeviceFunction);
}

GCNKIT_EXPORT hipError_t hipGetFuncBySymbol(hipFunction_t* function, const void* hostFunction) {
  return api([&] { give(function, registeredFunction(hostFunction, currentGpu())); });
}

const char* hipKernelNameRef(hipFunction_t function) { return nameOf(function); }
const char* hipKernelNameRefByPtr(const void* hostFunction, hipStream_t) { return nameOf(hostFunction); }

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int blockSize,
                                                        size_t lds) {
  return activeBlocks(blocks, kernel, blockSize, lds, 0);
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                 int blockSize, size_t lds, unsigned flags) {
  return activeBlocks(blocks, kernel, blockSize, lds, flags);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t kernel,
                                                              int blockSize, size_t lds) {
  return activeBlocks(blocks, kernel, blockSize, lds, 0);
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, hipFunction_t kernel,
                                                                       int blockSize, size_t lds,
                                                                       unsigned flags) {
  return activeBlocks(blocks, kernel, blockSize, lds, flags);
}

hipError_t hipOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize, const void* kernel, size_t lds,
                                             int limit) {
  return bestBlock(gridSize, blockSize, kernel, lds, limit, 0);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize, hipFunction_t kernel,
                                                   size_t lds, int limit) {
  return bestBlock(gridSize, blockSize, kernel, lds, limit, 0);
}

hipError_t hipModuleOccupancyMaxPotentialBlockSizeWithFlags(int* gridSize, int* blockSize,
                                                            hipFunction_t kernel, size_t lds, int limit,
                                                            unsigned flags) {
  return bestBlock(gridSize, blockSize, kernel, lds, limit, flags);
}
