#include <bit>

#include "hip/runtime.h"

using namespace gcnkit::hip;

namespace {

constexpr int kLimitStackSize = 0;  // HIP 5.2's headers have no name for it
constexpr std::size_t kMostStackBytes = 128 << 10;

}  // namespace

hipError_t hipInit(unsigned flags) {
  return api([&] { require(flags == 0); });
}

hipError_t hipGetDeviceCount(int* count) {
  if (count) *count = 0;
  return api([&] { give(count, runtime().gpus.size()); });
}

hipError_t hipGetDevice(int* device) {
  return api([&] { give(device, currentGpu().ordinal); });
}

hipError_t hipSetDevice(int device) {
  return api([&] { setCurrentGpu(gpuAt(device)); });
}

hipError_t hipDeviceGet(hipDevice_t* device, int ordinal) {
  return api([&] { give(device, gpuAt(ordinal).ordinal); });
}

hipError_t hipDeviceSynchronize() {
  return api([] { currentGpu().wait(); });
}

hipError_t hipDeviceReset() {
  return api([] {
    Gpu& gpu = currentGpu();
    runtime().streams.removeIf([&](const Stream& stream) { return stream.gpu == &gpu; });
    releaseBuffersOf(gpu);
    gpu.fault.store(hipSuccess);
    gpu.flags = hipDeviceScheduleAuto;
  });
}

hipError_t hipSetDeviceFlags(unsigned flags) {
  return api([&] {
    const unsigned schedule = flags & hipDeviceScheduleMask;
    require(std::popcount(schedule) <= 1);
    require((flags & ~(hipDeviceScheduleMask | hipDeviceMapHost | hipDeviceLmemResizeToMax)) == 0);
    currentGpu().flags = schedule;
  });
}

hipError_t hipGetDeviceFlags(unsigned* flags) {
  return api([&] { give(flags, currentGpu().flags); });
}

// A kernel reaches its own device's memory, and no other's.
hipError_t hipDeviceCanAccessPeer(int* canAccess, int device, int peer) {
  return api([&] {
    gpuAt(device);
    gpuAt(peer);
    give(canAccess, 0);
  });
}

hipError_t hipDeviceEnablePeerAccess(int, unsigned flags) {
  return api([&] { throw Failure{flags == 0 ? hipErrorInvalidDevice : hipErrorInvalidValue}; });
}

hipError_t hipDeviceDisablePeerAccess(int) {
  return api([] { throw Failure{hipErrorInvalidDevice}; });
}

hipError_t hipDeviceGetLimit(size_t* value, hipLimit_t limit) {
  return api([&] {
    require(limit == kLimitStackSize || limit == hipLimitMallocHeapSize, hipErrorUnsupportedLimit);
    give(value, limit == kLimitStackSize ? currentGpu().stackBytes.load() : currentGpu().heapBytes.load());
  });
}

GCNKIT_EXPORT hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value) {
  return api([&] {
    if (limit == hipLimitMallocHeapSize) return currentGpu().heapBytes.store(value);
    require(limit == kLimitStackSize, hipErrorUnsupportedLimit);
    require(value <= kMostStackBytes);
    currentGpu().stackBytes = value;
  });
}

// AMD's cards have no such settings either, and ROCm only checks the values.
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t config) {
  return api([&] { require(static_cast<unsigned>(config) <= hipFuncCachePreferEqual); });
}

hipError_t hipDeviceGetCacheConfig(hipFuncCache_t* config) {
  return api([&] { give(config, hipFuncCachePreferNone); });
}

hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig config) {
  return api([&] { require(static_cast<unsigned>(config) <= hipSharedMemBankSizeEightByte); });
}

hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig* config) {
  return api([&] { give(config, hipSharedMemBankSizeFourByte); });
}
