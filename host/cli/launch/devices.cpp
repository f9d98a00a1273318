#include "cli/launch/devices.h"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "harness/hip_call.h"
#include "hip/environment.h"
#include "target/input_error.h"

namespace {

void* library = nullptr;

}  // namespace

// gcnkit is not linked to any libamdhip64: these hand each call to the one that Devices loaded.
#define GCNKIT_FORWARD(function, ...)                   \
  {                                                     \
    return GCNKIT_FIND(library, function)(__VA_ARGS__); \
  }

// clang-format off
const char* hipGetErrorName(hipError_t error) GCNKIT_FORWARD(hipGetErrorName, error)
hipError_t hipSetDevice(int device) GCNKIT_FORWARD(hipSetDevice, device)
hipError_t hipDeviceSynchronize() GCNKIT_FORWARD(hipDeviceSynchronize)
hipError_t hipMalloc(void** start, size_t bytes) {
  return reinterpret_cast<hipError_t (*)(void**, size_t)>(dlsym(library, "hipMalloc"))(start, bytes);  // overloaded
}
hipError_t hipFree(void* start) GCNKIT_FORWARD(hipFree, start)
hipError_t hipMemset(void* to, int byte, size_t bytes) GCNKIT_FORWARD(hipMemset, to, byte, bytes)
hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind kind)
    GCNKIT_FORWARD(hipMemcpy, to, from, bytes, kind)
hipError_t hipEventCreate(hipEvent_t* event) GCNKIT_FORWARD(hipEventCreate, event)
hipError_t hipEventDestroy(hipEvent_t event) GCNKIT_FORWARD(hipEventDestroy, event)
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) GCNKIT_FORWARD(hipEventRecord, event, stream)
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end)
    GCNKIT_FORWARD(hipEventElapsedTime, milliseconds, start, end)
hipError_t hipModuleLoadData(hipModule_t* module, const void* image) GCNKIT_FORWARD(hipModuleLoadData, module, image)
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name)
    GCNKIT_FORWARD(hipModuleGetFunction, function, module, name)
hipError_t hipModuleGetGlobal(hipDeviceptr_t* start, size_t* bytes, hipModule_t module, const char* name)
    GCNKIT_FORWARD(hipModuleGetGlobal, start, bytes, module, name)
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                 unsigned blockX, unsigned blockY, unsigned blockZ, unsigned ldsBytes,
                                 hipStream_t stream, void** parameters, void** extra)
    GCNKIT_FORWARD(hipModuleLaunchKernel, function, gridX, gridY, gridZ, blockX, blockY, blockZ, ldsBytes, stream,
                   parameters, extra)
    // clang-format on

    namespace gcnkit::cli {
  Devices::Devices(const DeviceOptions& options, const std::vector<TargetId>& targets,
                   const std::vector<TargetId>& defaults)
      : targets_(targets) {
    options.exportSettings();
    if (std::optional<HipRuntime> rocm = options.chooseCard(targets)) {
      runtime_ = std::move(*rocm);
      emulated_ = false;
      if (targets_.size() != 1) targets_ = {TargetId::parse(runtime_.devices.front().targetId)};
    } else {
      if (targets_.empty()) targets_ = defaults.empty() ? hip::targetsFromEnvironment() : defaults;
      std::string list = listTargets(targets_);
      std::erase(list, ' ');
      setenv(hip::kArchVariable, list.c_str(), 1);
      unsetenv(hip::kErrorFileVariable);  // these errors are this command's, and not an outer exec's
      runtime_ = probeEmulator();
      if (runtime_.devices.empty()) {
        throw InputError(
            fmt::format("the emulator does not start: {}\n  fix: {}", runtime_.problem, runtime_.fix));
      }
    }
    library = runtime_.handle;
  }

  void Devices::select(std::size_t index) const {
    hipCall(hipSetDevice(static_cast<int>(index)), "hipSetDevice");
  }

  bool Devices::takeCheckerError() const {
    if (!emulated_) return false;
    const std::size_t errors = GCNKIT_FIND(runtime_.handle, gcnkitCheckerErrors)();
    return std::exchange(errorsSeen_, errors) != errors;
  }

}  // namespace gcnkit::cli
