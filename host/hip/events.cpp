#include <bit>

#include "hip/runtime.h"

using namespace gcnkit::hip;

namespace {

constexpr unsigned kDisableSystemFence = 0x20000000;  // HIP 5.2's headers have no name for it
constexpr unsigned kReleaseFlags = hipEventReleaseToDevice | hipEventReleaseToSystem | kDisableSystemFence;
constexpr unsigned kEventFlags =
    hipEventBlockingSync | hipEventDisableTiming | hipEventInterprocess | kReleaseFlags;

Event::Time timeOf(const Event& event) {
  const Event::Time time = event.recorded;
  require(time != Event::Time() && !(event.flags & hipEventDisableTiming), hipErrorInvalidHandle);
  return time;
}

}  // namespace

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  return api([&] {
    require(event && !(flags & ~kEventFlags) && std::popcount(flags & kReleaseFlags) <= 1);
    require(!(flags & hipEventInterprocess) || (flags & hipEventDisableTiming));
    *event = runtime().events.add(std::make_shared<Event>(&currentGpu(), flags));
  });
}

hipError_t hipEventCreate(hipEvent_t* event) { return hipEventCreateWithFlags(event, hipEventDefault); }

hipError_t hipEventDestroy(hipEvent_t event) {
  return api(
      [&] { runtime().events.remove(event, event ? hipErrorContextIsDestroyed : hipErrorInvalidHandle); });
}

hipError_t hipEventRecord(hipEvent_t handle, hipStream_t stream) {
  return api([&] { runtime().events.get(handle)->record(streamOf(stream)); });
}

GCNKIT_EXPORT hipError_t hipEventRecordWithFlags(hipEvent_t event, hipStream_t stream, unsigned flags) {
  return flags <= 1 ? hipEventRecord(event, stream) : recordLastError(hipErrorInvalidValue);
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  return api([&] { runtime().events.get(event)->gpu->wait(); });
}

hipError_t hipEventQuery(hipEvent_t event) { return hipEventSynchronize(event); }

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  return api([&] {
    require(milliseconds);
    const auto first = runtime().events.get(start);
    const auto last = runtime().events.get(stop);
    require(first->gpu == last->gpu, hipErrorInvalidHandle);
    *milliseconds = std::chrono::duration<float, std::milli>(timeOf(*last) - timeOf(*first)).count();
  });
}
