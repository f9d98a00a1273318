#include "gpu.h"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

namespace gcnkit::bench {
namespace {

void selectDevice(std::string_view target) {
  int count = 0;
  if (hipGetDeviceCount(&count) != hipSuccess) count = 0;
  for (int device = 0; device < count; ++device) {
    hipDeviceProp_t properties;
    check(hipGetDeviceProperties(&properties, device));
    if (std::string_view(properties.gcnArchName).starts_with(target)) return check(hipSetDevice(device));
  }
  throw std::runtime_error(fmt::format("no {} device; run under `gcnkit exec --arch all`", target));
}

}  // namespace

void check(hipError_t status) {
  if (status != hipSuccess) throw std::runtime_error(hipGetErrorName(status));
}

Bytes deviceBytes(std::size_t size) {
  void* memory = nullptr;
  check(hipMalloc(&memory, size));
  check(hipMemset(memory, 0, size));
  return {static_cast<std::byte*>(memory), hipFree};
}

Bytes hostBytes(std::size_t size) {
  void* memory = nullptr;
  check(hipHostMalloc(&memory, size, 0));
  return {static_cast<std::byte*>(std::memset(memory, 0, size)), hipHostFree};
}

GpuKernel::GpuKernel(std::string_view target, std::string_view codeObject, const std::string& name) {
  selectDevice(target);
  check(hipModuleLoad(&module_, fmt::format("{}/{}.hsaco", CODE_OBJECT_DIR, codeObject).c_str()));
  check(hipModuleGetFunction(&function_, module_, name.c_str()));
}

GpuKernel::~GpuKernel() { static_cast<void>(hipModuleUnload(module_)); }

}  // namespace gcnkit::bench
