#include "hip/runtime.h"

#include "emu/compiled/engines.h"
#include "hip/environment.h"
#include "hip/queries.h"
#include "target/input_error.h"

namespace gcnkit::hip {
namespace {

thread_local int currentOrdinal = 0;

Runtime* makeRuntime() {
  auto made = std::make_unique<Runtime>();
  try {
    made->settings = settingsFromEnvironment();
    emu::prepareEngine(made->settings);
    made->trace = traceFromEnvironment();
    for (const TargetId& id : targetsFromEnvironment()) made->gpus.emplace_back(made->gpus.size(), id);
  } catch (const InputError& error) {
    report({.rule = "settings", .message = error.what()});
  }
  return made.release();
}

}  // namespace

Runtime& runtime() {
  // Never destroyed: programs call HIP from their destructors.
  static Runtime* const instance = makeRuntime();
  return *instance;
}

void startRuntime() { require(!runtime().gpus.empty(), hipErrorNoDevice); }

Gpu& gpuAt(int ordinal) {
  require(static_cast<unsigned>(ordinal) < runtime().gpus.size(), hipErrorInvalidDevice);
  return runtime().gpus[ordinal];
}

Gpu& currentGpu() { return gpuAt(currentOrdinal); }

void setCurrentGpu(const Gpu& gpu) { currentOrdinal = gpu.ordinal; }

Stream streamOf(hipStream_t handle, hipError_t ifUnknown) {
  // Null, hipStreamLegacy (from HIP 6.2) and hipStreamPerThread are 0, 1 and 2.
  if (addressOf(handle) <= addressOf(hipStreamPerThread)) return {.gpu = &currentGpu()};
  return *runtime().streams.get(handle, ifUnknown);
}

std::optional<Located> locate(const void* pointer) {
  for (Gpu& gpu : runtime().gpus) {
    if (const auto allocation = gpu.device.memory().find(addressOf(pointer)))
      return Located{&gpu, *allocation};
  }
  return std::nullopt;
}

}  // namespace gcnkit::hip

int gcnkitReadSettings() {
  return gcnkit::hip::api([] { gcnkit::hip::runtime().settings = gcnkit::hip::settingsFromEnvironment(); });
}
