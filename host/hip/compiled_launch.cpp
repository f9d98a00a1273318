// What clang makes of kernel<<<grid, block, lds, stream>>>(...), and the other launches by host address.
#include <algorithm>
#include <utility>

#include "hip/fat_binaries.h"
#include "hip/launch.h"

using namespace gcnkit::hip;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t dynamicLdsBytes = 0;
  hipStream_t stream = nullptr;
  std::vector<std::byte> arguments;  // from hipSetupArgument
};

// A stack, because working out a launch's arguments may launch another kernel. It is a plain pointer, because
// programs launch from destructors that run after those of the thread.
struct Pending {
  Configuration configuration;
  Pending* below;
};
thread_local Pending* pending = nullptr;

Configuration popConfiguration() {
  require(pending, hipErrorMissingConfiguration);
  const std::unique_ptr<Pending> top(std::exchange(pending, pending->below));
  return std::move(top->configuration);
}

Request requestFor(const void* hostFunction, const Configuration& shape) {
  const Extent groupSize{shape.block.x, shape.block.y, shape.block.z};
  return {.function = registeredFunction(hostFunction, *streamOfLaunch(shape.stream).gpu),
          .workItems = workItemsOf({shape.grid.x, shape.grid.y, shape.grid.z}, groupSize),
          .groupSize = groupSize,
          .dynamicLdsBytes = shape.dynamicLdsBytes,
          .stream = shape.stream};
}

}  // namespace

hipError_t hipExtLaunchKernel(const void* hostFunction, dim3 grid, dim3 block, void** arguments,
                              size_t dynamicLdsBytes, hipStream_t stream, hipEvent_t start, hipEvent_t stop,
                              int /*flags*/) {
  return api([&] {
    Request request = requestFor(hostFunction, {grid, block, dynamicLdsBytes, stream, {}});
    request.kernelParams = arguments;
    request.start = start;
    request.stop = stop;
    launch(request);
  });
}

hipError_t hipLaunchKernel(const void* hostFunction, dim3 grid, dim3 block, void** arguments,
                           size_t dynamicLdsBytes, hipStream_t stream) {
  return hipExtLaunchKernel(hostFunction, grid, block, arguments, dynamicLdsBytes, stream, nullptr, nullptr,
                            0);
}

hipError_t hipConfigureCall(dim3 grid, dim3 block, size_t dynamicLdsBytes, hipStream_t stream) {
  return api([&] { pending = new Pending{{grid, block, dynamicLdsBytes, stream, {}}, pending}; });
}

hipError_t hipSetupArgument(const void* value, size_t bytes, size_t offset) {
  return api([&] {
    constexpr std::size_t kMostBytes = 1 << 20;
    require(pending, hipErrorMissingConfiguration);
    require(value && bytes <= kMostBytes && offset <= kMostBytes);
    std::vector<std::byte>& arguments = pending->configuration.arguments;
    arguments.resize(std::max(arguments.size(), offset + bytes));
    std::copy_n(static_cast<const std::byte*>(value), bytes, arguments.data() + offset);
  });
}

hipError_t hipLaunchByPtr(const void* hostFunction) {
  return api([&] {
    Configuration configuration = popConfiguration();
    std::size_t bytes = configuration.arguments.size();
    void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, configuration.arguments.data(),
                     HIP_LAUNCH_PARAM_BUFFER_SIZE, &bytes, HIP_LAUNCH_PARAM_END};
    Request request = requestFor(hostFunction, configuration);
    request.extra = extra;
    launch(request);
  });
}

hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t dynamicLdsBytes, hipStream_t stream) {
  return hipConfigureCall(grid, block, dynamicLdsBytes, stream);
}

hipError_t __hipPopCallConfiguration(dim3* grid, dim3* block, size_t* dynamicLdsBytes, hipStream_t* stream) {
  return api([&] {
    const Configuration configuration = popConfiguration();
    give(grid, configuration.grid);
    give(block, configuration.block);
    give(dynamicLdsBytes, configuration.dynamicLdsBytes);
    give(stream, configuration.stream);
  });
}
