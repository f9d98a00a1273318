#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstdio>

#include "hip/property_layouts.h"
#include "hip/runtime.h"

using namespace gcnkit;
using namespace gcnkit::hip;

namespace {

// The emulator has no clock, cache or memory bus. Programs divide by these, so they are nominal and not zero.
constexpr int kClockKilohertz = 1'000'000;
constexpr int kMemoryBusBits = 64;
constexpr int kCacheBytes = 4 << 20;

std::string nameOf(const Gpu& gpu) {
  // Every report names its device, so this is how it comes to say which checks ran.
  const emu::Settings& settings = runtime().settings;
  const char* engine = settings.engine == emu::Engine::Native ? ", native engine"
                       : settings.engine == emu::Engine::Cuda ? ", cuda engine"
                                                              : "";
  return fmt::format("gcnkit emulator ({}{}{})", gpu.device.id().target->name, engine,
                     settings.checks == emu::Checks::Bounds ? ", static and bounds checks only" : "");
}

hipUUID uuidOf(const Gpu& gpu) {
  hipUUID uuid{};
  fmt::format("{:016x}", gpu.ordinal + 1).copy(uuid.bytes, sizeof uuid.bytes);
  return uuid;
}

template <class Properties = PropertiesR0600>
Properties propertiesOf(const Gpu& gpu) {
  const Target& target = *gpu.device.id().target;
  Properties p{};
  std::snprintf(p.name, sizeof p.name, "%s", nameOf(gpu).c_str());
  std::snprintf(p.gcnArchName, sizeof p.gcnArchName, "%s", gpu.device.id().text().c_str());
  p.major = gpu.majorVersion();
  p.minor = gpu.minorVersion();
  p.pciBusID = gpu.ordinal;

  p.warpSize = target.defaultWaveSize();
  // On RDNA, ROCm counts workgroup processors, which are pairs of compute units.
  const unsigned unitsInProcessor = target.has(Feature::Wave32) ? 2 : 1;
  p.multiProcessorCount = target.computeUnits / unitsInProcessor;
  p.maxThreadsPerMultiProcessor = target.wavesPerComputeUnit * unitsInProcessor * p.warpSize;
  p.maxThreadsPerBlock = emu::kMaxGroupSize;
  std::ranges::fill(p.maxThreadsDim, emu::kMaxGroupSize);
  std::ranges::copy(kMaxGridSize, p.maxGridSize);
  p.regsPerBlock = 1 << 16;
  p.sharedMemPerBlock = p.maxSharedMemoryPerMultiProcessor = target.ldsBytes;

  p.totalGlobalMem = emu::Memory::capacity();
  p.totalConstMem = p.memPitch = INT_MAX;
  p.textureAlignment = p.texturePitchAlignment = kPitchAlignment;
  p.clockRate = p.memoryClockRate = p.clockInstructionRate = kClockKilohertz;
  p.memoryBusWidth = kMemoryBusBits;
  p.l2CacheSize = kCacheBytes;
  p.canMapHostMemory = p.managedMemory = p.concurrentManagedAccess = 1;

  hipDeviceArch_t& has = p.arch;
  has.hasGlobalInt32Atomics = has.hasSharedInt32Atomics = has.hasGlobalInt64Atomics = 1;
  has.hasSharedInt64Atomics = has.hasGlobalFloatAtomicExch = has.hasSharedFloatAtomicExch = 1;
  has.hasFloatAtomicAdd = has.hasDoubles = has.hasThreadFenceSystem = has.has3dGrid = 1;
  has.hasWarpVote = has.hasWarpBallot = has.hasWarpShuffle = 1;

  if constexpr (std::is_same_v<Properties, PropertiesR0000>) {
    p.gcnArch = p.major * 100 + p.minor * 10 + std::stoi(std::string(1, target.name.back()), nullptr, 16);
  } else {
    p.uuid = uuidOf(gpu);
    p.unifiedAddressing = p.hostRegisterSupported = p.canUseHostPointerForRegisteredMem = 1;
    p.streamPrioritiesSupported = 1;
    p.sharedMemPerBlockOptin = p.sharedMemPerMultiprocessor = target.ldsBytes;
    p.regsPerMultiprocessor = p.regsPerBlock;
    p.maxBlocksPerMultiProcessor = p.maxThreadsPerMultiProcessor / p.maxThreadsPerBlock;
  }
  return p;
}

// Every version numbers the attributes alike, and adds its own to the end of each range.
enum LaterAttribute {
  kHostRegisterSupported = hipDeviceAttributeMemoryPoolsSupported + 2,
  kLastPortable = kHostRegisterSupported + 4,
  kWallClockRate = hipDeviceAttributeFineGrainSupport + 1,
  kNumberOfXccs,
  kMaxAvailableVgprsPerThread,
  kLastOfAmd = kMaxAvailableVgprsPerThread + 3,
};

std::size_t attributeOf(const Gpu& gpu, int attribute) {
  const auto p = propertiesOf(gpu);
  switch (attribute) {
    case hipDeviceAttributeComputeCapabilityMajor: return p.major;
    case hipDeviceAttributeComputeCapabilityMinor: return p.minor;
    case hipDeviceAttributePciBusId: return p.pciBusID;
    case hipDeviceAttributeWarpSize: return p.warpSize;
    case hipDeviceAttributeMultiprocessorCount:
    case hipDeviceAttributePhysicalMultiProcessorCount: return p.multiProcessorCount;
    case hipDeviceAttributeMaxThreadsPerMultiProcessor: return p.maxThreadsPerMultiProcessor;
    case hipDeviceAttributeMaxThreadsPerBlock: return p.maxThreadsPerBlock;
    case hipDeviceAttributeMaxBlockDimX: return p.maxThreadsDim[0];
    case hipDeviceAttributeMaxBlockDimY: return p.maxThreadsDim[1];
    case hipDeviceAttributeMaxBlockDimZ: return p.maxThreadsDim[2];
    case hipDeviceAttributeMaxGridDimX: return p.maxGridSize[0];
    case hipDeviceAttributeMaxGridDimY: return p.maxGridSize[1];
    case hipDeviceAttributeMaxGridDimZ: return p.maxGridSize[2];
    case hipDeviceAttributeMaxRegistersPerBlock:
    case hipDeviceAttributeMaxRegistersPerMultiprocessor: return p.regsPerBlock;
    case hipDeviceAttributeMaxSharedMemoryPerBlock:
    case hipDeviceAttributeSharedMemPerBlockOptin:
    case hipDeviceAttributeSharedMemPerMultiprocessor:
    case hipDeviceAttributeMaxSharedMemoryPerMultiprocessor: return p.sharedMemPerBlock;
    case hipDeviceAttributeTotalGlobalMem: return p.totalGlobalMem;
    case hipDeviceAttributeTotalConstantMemory: return p.totalConstMem;
    case hipDeviceAttributeMaxPitch: return p.memPitch;
    case hipDeviceAttributeTextureAlignment: return p.textureAlignment;
    case hipDeviceAttributeTexturePitchAlignment: return p.texturePitchAlignment;
    case hipDeviceAttributeClockRate: return p.clockRate;
    case hipDeviceAttributeClockInstructionRate: return p.clockInstructionRate;
    case hipDeviceAttributeMemoryClockRate: return p.memoryClockRate;
    case hipDeviceAttributeMemoryBusWidth: return p.memoryBusWidth;
    case hipDeviceAttributeL2CacheSize: return p.l2CacheSize;
    case hipDeviceAttributeCanMapHostMemory: return p.canMapHostMemory;
    case hipDeviceAttributeManagedMemory: return p.managedMemory;
    case hipDeviceAttributeConcurrentManagedAccess: return p.concurrentManagedAccess;
    case hipDeviceAttributeMaxBlocksPerMultiProcessor: return p.maxBlocksPerMultiProcessor;
    case kWallClockRate: return p.clockRate;
    case kMaxAvailableVgprsPerThread:
      return gpu.device.id().target->has(Feature::UnifiedVgprFile) ? 512 : 256;
    case kNumberOfXccs:
    case kHostRegisterSupported:
    case hipDeviceAttributeCanUseHostPointerForRegisteredMem:
    case hipDeviceAttributeUnifiedAddressing:
    case hipDeviceAttributeStreamPrioritiesSupported: return 1;
    default: break;
  }
  // The rest of each range describes what the emulator lacks, such as textures and cooperative launches.
  require((attribute >= 0 && attribute <= kLastPortable) ||
          (attribute >= hipDeviceAttributeAmdSpecificBegin && attribute <= kLastOfAmd));
  return 0;
}

}  // namespace

hipError_t getPropertiesR0000(PropertiesR0000* properties, int device)
    GCNKIT_EXPORT_AS("hipGetDeviceProperties");
hipError_t getPropertiesR0000(PropertiesR0000* properties, int device) {
  return api([&] { give(properties, propertiesOf<PropertiesR0000>(gpuAt(device))); });
}

hipError_t getPropertiesR0600(PropertiesR0600* properties, int device)
    GCNKIT_EXPORT_AS("hipGetDevicePropertiesR0600");
hipError_t getPropertiesR0600(PropertiesR0600* properties, int device) {
  return api([&] { give(properties, propertiesOf(gpuAt(device))); });
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  return api([&] { give(value, std::min<std::size_t>(attributeOf(gpuAt(device), attribute), INT_MAX)); });
}

hipError_t hipDeviceGetName(char* name, int length, hipDevice_t device) {
  return api([&] {
    const Gpu& gpu = gpuAt(device);
    require(name && length > 0);
    std::snprintf(name, length, "%s", nameOf(gpu).c_str());
  });
}

hipError_t hipDeviceComputeCapability(int* major, int* minor, hipDevice_t device) {
  return api([&] {
    const auto properties = propertiesOf(gpuAt(device));
    give(major, properties.major);
    give(minor, properties.minor);
  });
}

hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
  return api([&] { give(bytes, propertiesOf(gpuAt(device)).totalGlobalMem); });
}

hipError_t hipDeviceGetUuid(hipUUID* uuid, hipDevice_t device) {
  return api([&] { give(uuid, uuidOf(gpuAt(device))); });
}

hipError_t hipDeviceGetPCIBusId(char* text, int length, int device) {
  return api([&] {
    const Gpu& gpu = gpuAt(device);
    require(text && length > 0);
    require(std::snprintf(text, length, "0000:%02x:00.0", gpu.ordinal) < length);
  });
}
