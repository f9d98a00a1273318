// As in ROCm, a context is only another name for its device.
#include <algorithm>
#include <array>

#include "hip/runtime.h"

using namespace gcnkit::hip;

namespace {

// With no destructor, because programs call HIP after their thread's have run.
struct ContextStack {
  std::array<hipCtx_t, 64> contexts;
  std::size_t depth;
};
thread_local ContextStack stack{};

hipCtx_t contextOf(Gpu& gpu) { return reinterpret_cast<hipCtx_t>(&gpu); }

Gpu& gpuOf(hipCtx_t context) {
  const auto found = std::ranges::find(runtime().gpus, context, contextOf);
  require(found != runtime().gpus.end(), hipErrorInvalidContext);
  return *found;
}

void push(hipCtx_t context) {
  setCurrentGpu(gpuOf(context));
  // Programs create contexts without ever popping them, so the oldest is let go.
  if (stack.depth == stack.contexts.size()) {
    std::shift_left(stack.contexts.begin(), stack.contexts.end(), 1);
    --stack.depth;
  }
  stack.contexts[stack.depth++] = context;
}

}  // namespace

hipError_t hipCtxCreate(hipCtx_t* context, unsigned, hipDevice_t device) {
  return api([&] {
    give(context, contextOf(gpuAt(device)));
    push(*context);
  });
}

hipError_t hipCtxDestroy(hipCtx_t context) {
  return api([&] {
    require(context);
    if (stack.depth > 0 && stack.contexts[stack.depth - 1] == context) --stack.depth;
  });
}

hipError_t hipCtxPushCurrent(hipCtx_t context) {
  return api([&] { push(context); });
}

hipError_t hipCtxPopCurrent(hipCtx_t* context) {
  return api([&] {
    require(stack.depth > 0, hipErrorInvalidContext);
    --stack.depth;
    if (context) *context = stack.contexts[stack.depth];
  });
}

hipError_t hipCtxSetCurrent(hipCtx_t context) {
  return api([&] {
    if (stack.depth > 0) --stack.depth;
    if (context) push(context);
  });
}

hipError_t hipCtxGetCurrent(hipCtx_t* context) {
  return api([&] { give(context, contextOf(currentGpu())); });
}

hipError_t hipCtxGetDevice(hipDevice_t* device) { return hipGetDevice(device); }

hipError_t hipDevicePrimaryCtxRetain(hipCtx_t* context, hipDevice_t device) {
  return api([&] { give(context, contextOf(gpuAt(device))); });
}

hipError_t hipDevicePrimaryCtxRelease(hipDevice_t device) {
  return api([&] { gpuAt(device); });
}

hipError_t hipDevicePrimaryCtxGetState(hipDevice_t device, unsigned* flags, int* active) {
  return api([&] {
    gpuAt(device);
    if (flags) *flags = 0;
    if (active) *active = 1;
  });
}
