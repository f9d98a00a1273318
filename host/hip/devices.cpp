#include <bit>

#include "hip/runtime.h"

using namespace gcnkit::hip;

hipError_t hipInit(unsigned flags) {
  return api([&] { require(flags == 0); });
}

hipError_t hipRuntimeGetVersion(int* version) {
  return api([&] { give(version, HIP_VERSION); });
}

hipError_t hipDriverGetVersion(int* version) { return hipRuntimeGetVersion(version); }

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
