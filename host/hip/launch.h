#pragma once

#include "hip/runtime.h"

namespace gcnkit::hip {

using Extent = std::array<std::uint32_t, 3>;

struct Request {
  hipFunction_t function = nullptr;
  Extent workItems{};
  Extent groupSize{};
  std::size_t dynamicLdsBytes = 0;
  hipStream_t stream = nullptr;
  void** kernelParams = nullptr;
  void** extra = nullptr;
  hipEvent_t start = nullptr;
  hipEvent_t stop = nullptr;
};

Extent workItemsOf(const Extent& groups, const Extent& groupSize);
Stream streamOfLaunch(hipStream_t handle);
void launch(const Request& request);

}  // namespace gcnkit::hip
