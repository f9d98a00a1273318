#pragma once

#include <hip/hip_runtime_api.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "harness/hip_call.h"

namespace gcnkit::bench {

using Bytes = std::unique_ptr<std::byte, hipError_t (*)(void*)>;
// Both sides get zeroed memory from HIP, so that neither has better alignment or larger pages.
Bytes deviceBytes(std::size_t size);
Bytes hostBytes(std::size_t size);

// A kernel of one of our code objects, on the device of its target, which becomes the current one.
class GpuKernel {
 public:
  GpuKernel(std::string_view target, std::string_view codeObject, const std::string& name);
  GpuKernel(const GpuKernel&) = delete;
  GpuKernel& operator=(const GpuKernel&) = delete;
  ~GpuKernel();

  // Returns when the kernel has ended.
  void run(unsigned groups, unsigned groupSize, auto... arguments) const {
    void* pointers[] = {static_cast<void*>(&arguments)...};
    hipCall(hipModuleLaunchKernel(function_, groups, 1, 1, groupSize, 1, 1, 0, nullptr, pointers, nullptr),
            "hipModuleLaunchKernel");
    hipCall(hipDeviceSynchronize(), "hipDeviceSynchronize");
  }

 private:
  hipModule_t module_ = nullptr;
  hipFunction_t function_ = nullptr;
};

}  // namespace gcnkit::bench
