#include "gpu.h"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

#include "harness/platforms.h"

namespace gcnkit::bench {
namespace {

void selectDevice(std::string_view target) {
  for (const Platform& platform : findPlatforms(0)) {
    if (platform.target.target->name == target) return hipCall(hipSetDevice(platform.device), "hipSetDevice");
  }
  throw std::runtime_error(fmt::format("no {} device; run under `gcnkit exec --arch all`", target));
}

}  // namespace

Bytes deviceBytes(std::size_t size) {
  void* memory = nullptr;
  hipCall(hipMalloc(&memory, size), "hipMalloc");
  hipCall(hipMemset(memory, 0, size), "hipMemset");
  return {static_cast<std::byte*>(memory), hipFree};
}

Bytes hostBytes(std::size_t size) {
  void* memory = nullptr;
  hipCall(hipHostMalloc(&memory, size, 0), "hipHostMalloc");
  return {static_cast<std::byte*>(std::memset(memory, 0, size)), hipHostFree};
}

GpuKernel::GpuKernel(std::string_view target, std::string_view codeObject, const std::string& name) {
  selectDevice(target);
  hipCall(hipModuleLoad(&module_, fmt::format("{}/{}.hsaco", CODE_OBJECT_DIR, codeObject).c_str()),
          "hipModuleLoad");
  hipCall(hipModuleGetFunction(&function_, module_, name.c_str()), "hipModuleGetFunction");
}

GpuKernel::~GpuKernel() { static_cast<void>(hipModuleUnload(module_)); }

}  // namespace gcnkit::bench
