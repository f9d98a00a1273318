// What a program can ask about a pointer, and the hints that it can give.
#include <fmt/core.h>

#include <cstring>

#include "hip/runtime.h"

using namespace gcnkit;
using namespace gcnkit::hip;
using emu::MemoryKind;

namespace {

// hipPointerAttribute_t, whose first field changed its name and its values with HIP 6.
struct PointerAttributes {
  int type = 0;  // hipMemoryTypeUnregistered
  int device = hipInvalidDeviceId;
  const void* devicePointer = nullptr;
  const void* hostPointer = nullptr;
  int isManaged = 0;
  unsigned allocationFlags = 0;
};
static_assert(sizeof(PointerAttributes) == sizeof(hipPointerAttribute_t));

int memoryTypeOf(MemoryKind kind) {
  if (hipMajor() < 6) return kind == MemoryKind::Device ? 1 : 0;
  return kind == MemoryKind::Device ? 2 : kind == MemoryKind::Managed ? 3 : 1;
}

Buffer requireBuffer(const void* pointer) {
  const auto buffer = bufferAround(pointer);
  if (!buffer) throw Failure{hipErrorInvalidValue};
  return *buffer;
}

emu::Allocation requireAllocation(const void* pointer, hipError_t ifUnknown = hipErrorInvalidValue) {
  const auto place = locate(pointer);
  if (!place) throw Failure{ifUnknown};
  return place->allocation;
}

PointerAttributes attributesOf(const void* pointer) {
  if (hipMajor() >= 6 && !bufferAround(pointer)) return {};
  const Buffer buffer = requireBuffer(pointer);
  return {.type = memoryTypeOf(buffer.kind),
          .device = buffer.gpu->ordinal,
          .devicePointer = pointer,
          .hostPointer = buffer.kind == MemoryKind::Device ? nullptr : pointer,
          .isManaged = buffer.kind == MemoryKind::Managed,
          .allocationFlags = buffer.flags};
}

// Each is written in the width that ROCm writes.
void getAttribute(void* result, hipPointer_attribute attribute, const void* pointer) {
  require(result);
  const Buffer buffer = requireBuffer(pointer);
  const bool onHost = buffer.kind != MemoryKind::Device;
  const auto put = [&](auto value) { std::memcpy(result, &value, sizeof value); };
  switch (attribute) {
    case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return put(memoryTypeOf(onHost ? MemoryKind::Pinned : buffer.kind));
    case HIP_POINTER_ATTRIBUTE_HOST_POINTER: require(onHost); [[fallthrough]];
    case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER: return put(addressOf(pointer));
    case HIP_POINTER_ATTRIBUTE_IS_MANAGED: return put(buffer.kind == MemoryKind::Managed);
    case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return put(buffer.gpu->ordinal);
    case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR: return put(requireAllocation(pointer).address);
    case HIP_POINTER_ATTRIBUTE_RANGE_SIZE:
      return put(static_cast<std::uint32_t>(requireAllocation(pointer).size));
    case HIP_POINTER_ATTRIBUTE_MAPPED: return put(true);
    case HIP_POINTER_ATTRIBUTE_ACCESS_FLAGS: return put(buffer.flags);
    default: lack(fmt::format("pointer attribute {}", static_cast<int>(attribute)));
  }
}

// Host and device share all memory here, so a hint about where it should live has only to make sense.
void checkHint(const void* pointer, std::size_t bytes, int device) {
  require(bytes > 0 && requireAllocation(pointer).holds(addressOf(pointer), bytes));
  if (device != hipCpuDeviceId) gpuAt(device);
}

}  // namespace

hipError_t hipHostGetDevicePointer(void** devicePointer, void* hostPointer, unsigned flags) {
  return api([&] {
    require(flags == 0 && locate(hostPointer));
    give(devicePointer, hostPointer);
  });
}

hipError_t hipHostGetFlags(unsigned* flags, void* pointer) {
  return api([&] {
    const Buffer buffer = requireBuffer(pointer);
    require(buffer.kind != MemoryKind::Device && buffer.origin == Buffer::Origin::Allocated);
    give(flags, buffer.flags);
  });
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  return api([&] {
    require(attributes && (pointer || hipMajor() >= 7));
    const PointerAttributes found = attributesOf(pointer);
    std::memcpy(attributes, &found, sizeof found);
  });
}

hipError_t hipPointerGetAttribute(void* result, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  return api([&] { getAttribute(result, attribute, pointer); });
}

hipError_t hipDrvPointerGetAttributes(unsigned count, hipPointer_attribute* attributes, void** results,
                                      hipDeviceptr_t pointer) {
  return api([&] {
    require(count > 0 && attributes && results);
    for (unsigned i = 0; i < count; ++i) getAttribute(results[i], attributes[i], pointer);
  });
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t* base, size_t* bytes, hipDeviceptr_t pointer) {
  return api([&] {
    const emu::Allocation allocation = requireAllocation(pointer, hipErrorNotFound);
    if (base) *base = reinterpret_cast<void*>(allocation.address);
    if (bytes) *bytes = allocation.size;
  });
}

hipError_t hipMemPtrGetInfo(void* pointer, size_t* bytes) {
  return api([&] { give(bytes, pointer ? requireAllocation(pointer).size : 0); });
}

hipError_t hipMemPrefetchAsync(const void* pointer, size_t bytes, int device, hipStream_t stream) {
  return api([&] {
    streamOf(stream);
    checkHint(pointer, bytes, device);
  });
}

hipError_t hipMemAdvise(const void* pointer, size_t bytes, hipMemoryAdvise advice, int device) {
  const bool forAll = advice == hipMemAdviseSetReadMostly || advice == hipMemAdviseUnsetReadMostly;
  return api([&] { checkHint(pointer, bytes, forAll ? hipCpuDeviceId : device); });
}

hipError_t hipStreamAttachMemAsync(hipStream_t stream, void* pointer, size_t bytes, unsigned) {
  return hipMemPrefetchAsync(pointer, std::max<std::size_t>(bytes, 1), hipCpuDeviceId, stream);
}
