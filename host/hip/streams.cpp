#include <algorithm>

#include "hip/runtime.h"

using namespace gcnkit::hip;

namespace {

constexpr int kGreatestPriority = -1;
constexpr int kLeastPriority = 1;

}  // namespace

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int priority) {
  return api([&] {
    require(stream && (flags == hipStreamDefault || flags == hipStreamNonBlocking));
    const Stream made{&currentGpu(), flags, std::clamp(priority, kGreatestPriority, kLeastPriority)};
    *stream = runtime().streams.add(std::make_shared<Stream>(made));
  });
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
  return hipStreamCreateWithPriority(stream, flags, 0);
}

hipError_t hipStreamCreate(hipStream_t* stream) { return hipStreamCreateWithFlags(stream, hipStreamDefault); }

hipError_t hipStreamDestroy(hipStream_t stream) {
  return api([&] {
    require(stream && stream != hipStreamPerThread, hipErrorInvalidHandle);
    runtime().streams.remove(stream, hipErrorContextIsDestroyed);
  });
}

hipError_t hipDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api([&] {
    if (least) *least = kLeastPriority;
    if (greatest) *greatest = kGreatestPriority;
  });
}

hipError_t hipStreamGetFlags(hipStream_t stream, unsigned* flags) {
  return api([&] {
    require(stream);
    give(flags, streamOf(stream).flags);
  });
}

hipError_t hipStreamGetPriority(hipStream_t stream, int* priority) {
  return api([&] { give(priority, streamOf(stream).priority); });
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return api([&] { streamOf(stream).gpu->wait(); });
}

hipError_t hipStreamQuery(hipStream_t stream) { return hipStreamSynchronize(stream); }

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  return api([&] {
    streamOf(stream, hipErrorInvalidHandle);
    runtime().events.get(event);
    require(flags == 0);
  });
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* data,
                                unsigned flags) {
  return api([&] {
    require(callback && flags == 0);
    callback(stream, streamOf(stream).gpu->fault, data);
  });
}

GCNKIT_EXPORT hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* data) {
  return api([&] {
    streamOf(stream);
    require(function);
    function(data);
  });
}

GCNKIT_EXPORT hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t* device) {
  return api([&] { give(device, streamOf(stream).gpu->ordinal); });
}

int hipGetStreamDeviceId(hipStream_t stream) {
  int device = -1;
  (void)hipStreamGetDevice(stream, &device);
  return device;
}

// Libraries ask these before they allocate or wait. No capture can have begun.
hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
  return api([&] {
    streamOf(stream);
    give(status, hipStreamCaptureStatusNone);
  });
}

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* status, unsigned long long*) {
  return hipStreamIsCapturing(stream, status);
}
