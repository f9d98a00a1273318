#include "cli/launch/hip_calls.h"

#include <hip/hip_runtime_api.h>

#include "hip/queries.h"

namespace {

void* hipLibrary = nullptr;

}  // namespace

void gcnkit::cli::forwardHipCallsTo(void* library) { hipLibrary = library; }

#define LOADED(function) GCNKIT_FIND(hipLibrary, function)

const char* hipGetErrorName(hipError_t error) { return LOADED(hipGetErrorName)(error); }
hipError_t hipSetDevice(int device) { return LOADED(hipSetDevice)(device); }
hipError_t hipDeviceSynchronize() { return LOADED(hipDeviceSynchronize)(); }

// HIP's header overloads it, so its type must be spelt out.
hipError_t hipMalloc(void** start, size_t bytes) {
  return reinterpret_cast<hipError_t (*)(void**, size_t)>(dlsym(hipLibrary, "hipMalloc"))(start, bytes);
}
hipError_t hipFree(void* start) { return LOADED(hipFree)(start); }
hipError_t hipMemset(void* to, int byte, size_t bytes) { return LOADED(hipMemset)(to, byte, bytes); }
hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind kind) {
  return LOADED(hipMemcpy)(to, from, bytes, kind);
}

hipError_t hipEventCreate(hipEvent_t* event) { return LOADED(hipEventCreate)(event); }
hipError_t hipEventDestroy(hipEvent_t event) { return LOADED(hipEventDestroy)(event); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return LOADED(hipEventRecord)(event, stream);
}
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end) {
  return LOADED(hipEventElapsedTime)(milliseconds, start, end);
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  return LOADED(hipModuleLoadData)(module, image);
}
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) {
  return LOADED(hipModuleGetFunction)(function, module, name);
}
hipError_t hipModuleGetGlobal(hipDeviceptr_t* start, size_t* bytes, hipModule_t module, const char* name) {
  return LOADED(hipModuleGetGlobal)(start, bytes, module, name);
}
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                 unsigned blockX, unsigned blockY, unsigned blockZ, unsigned ldsBytes,
                                 hipStream_t stream, void** parameters, void** extra) {
  return LOADED(hipModuleLaunchKernel)(function, gridX, gridY, gridZ, blockX, blockY, blockZ, ldsBytes,
                                       stream, parameters, extra);
}
