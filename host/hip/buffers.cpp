#include <fmt/core.h>

#include <algorithm>

#include "hip/runtime.h"

using namespace gcnkit;
using namespace gcnkit::hip;
using emu::MemoryKind;

namespace {

// The owner goes last: it unmaps what the others were only lent.
void withdraw(const void* pointer, const Buffer& buffer) {
  for (Gpu& gpu : runtime().gpus) {
    if (buffer.kind != MemoryKind::Device && &gpu != buffer.gpu) gpu.device.memory().release(pointer);
  }
  buffer.gpu->device.memory().release(pointer);
}

// Lets every device reach host memory that its owner already has. False if it overlaps an allocation.
bool share(void* pointer, std::size_t bytes, const Buffer& buffer) {
  return std::ranges::all_of(runtime().gpus, [&](Gpu& gpu) {
    return &gpu == buffer.gpu || gpu.device.memory().adopt(pointer, bytes);
  });
}

void record(void* pointer, std::size_t bytes, const Buffer& buffer, hipError_t ifOverlapping) {
  if (buffer.kind != MemoryKind::Device && !share(pointer, bytes, buffer)) {
    withdraw(pointer, buffer);
    throw Failure{ifOverlapping};
  }
  const std::lock_guard lock(runtime().buffersLock);
  runtime().buffers.emplace(pointer, buffer);
}

void allocate(void** result, std::size_t bytes, MemoryKind kind, unsigned flags = 0) {
  give(result, nullptr);
  if (bytes == 0) return;
  Gpu& gpu = currentGpu();
  void* pointer = gpu.device.memory().allocate(bytes, kind);
  require(pointer, hipErrorOutOfMemory);
  record(pointer, bytes, {.gpu = &gpu, .kind = kind, .flags = flags}, hipErrorOutOfMemory);
  *result = pointer;
}

bool release(const void* pointer, bool registered) {
  const std::lock_guard lock(runtime().buffersLock);
  const auto found = runtime().buffers.find(pointer);
  if (found == runtime().buffers.end() || found->second.registered != registered) return false;
  withdraw(pointer, found->second);
  runtime().buffers.erase(found);
  return true;
}

// Also for a module's variables, which the program did not allocate.
std::optional<Buffer> bufferAround(const void* pointer) {
  const std::shared_lock lock(runtime().buffersLock);
  const auto place = locate(pointer);
  if (!place) return std::nullopt;
  const auto found = runtime().buffers.find(reinterpret_cast<const void*>(place->allocation.address));
  return found == runtime().buffers.end() ? Buffer{.gpu = place->gpu} : found->second;
}

Buffer requireBuffer(const void* pointer) {
  const auto buffer = bufferAround(pointer);
  if (!buffer) throw Failure{hipErrorInvalidValue};
  return *buffer;
}

hipPointerAttribute_t attributesOf(void* pointer) {
  hipPointerAttribute_t attributes{};
#if HIP_VERSION_MAJOR >= 6
  if (!bufferAround(pointer)) return {.type = hipMemoryTypeUnregistered, .device = hipInvalidDeviceId};
#endif
  const Buffer buffer = requireBuffer(pointer);
  const bool onHost = buffer.kind != MemoryKind::Device;
  const hipMemoryType type = onHost ? hipMemoryTypeHost : hipMemoryTypeDevice;
  attributes.isManaged = buffer.kind == MemoryKind::Managed;
#if HIP_VERSION_MAJOR >= 6
  attributes.type = attributes.isManaged ? hipMemoryTypeManaged : type;
#else
  attributes.memoryType = type;
#endif
  attributes.device = buffer.gpu->ordinal;
  attributes.devicePointer = pointer;
  attributes.hostPointer = onHost ? pointer : nullptr;
  attributes.allocationFlags = buffer.flags;
  return attributes;
}

}  // namespace

void gcnkit::hip::releaseBuffersOf(const Gpu& gpu) {
  const std::lock_guard lock(runtime().buffersLock);
  std::erase_if(runtime().buffers, [&](const auto& entry) {
    if (entry.second.gpu == &gpu) withdraw(entry.first, entry.second);
    return entry.second.gpu == &gpu;
  });
}

hipError_t hipMalloc(void** pointer, size_t bytes) {
  return api([&] { allocate(pointer, bytes, MemoryKind::Device); });
}

hipError_t hipMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return api([&] {
    require(width <= SIZE_MAX - kPitchAlignment);
    give(pitch, (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment);
    std::size_t bytes = 0;
    require(!__builtin_mul_overflow(*pitch, height, &bytes), hipErrorOutOfMemory);
    allocate(pointer, bytes, MemoryKind::Device);
  });
}

hipError_t hipHostMalloc(void** pointer, size_t bytes, unsigned flags) {
  return api([&] {
    require(!(flags & hipHostMallocCoherent) || !(flags & hipHostMallocNonCoherent));
    allocate(pointer, bytes, MemoryKind::Pinned, flags);
  });
}

hipError_t hipHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return hipHostMalloc(pointer, bytes, flags);
}

hipError_t hipMallocHost(void** pointer, size_t bytes) {
  return hipHostMalloc(pointer, bytes, hipHostMallocDefault);
}

hipError_t hipMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return api([&] {
    require(bytes > 0 && (flags == hipMemAttachGlobal || flags == hipMemAttachHost));
    allocate(pointer, bytes, MemoryKind::Managed);
  });
}

hipError_t hipFree(void* pointer) {
  return api([&] {
    if (pointer && !release(pointer, false)) {
      refuse(hipErrorInvalidValue, "host-call",
             fmt::format("cannot free {}: it is not the start of a live allocation", pointer));
    }
  });
}

hipError_t hipHostFree(void* pointer) { return hipFree(pointer); }

hipError_t hipFreeHost(void* pointer) { return hipFree(pointer); }

hipError_t hipHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api([&] {
    require(pointer && bytes > 0 && bytes <= UINT64_MAX - addressOf(pointer) && flags < 16);
    Gpu& gpu = currentGpu();
    require(!locate(pointer) && gpu.device.memory().adopt(pointer, bytes),
            hipErrorHostMemoryAlreadyRegistered);
    record(pointer, bytes, {.gpu = &gpu, .kind = MemoryKind::Pinned, .flags = flags, .registered = true},
           hipErrorHostMemoryAlreadyRegistered);
  });
}

hipError_t hipHostUnregister(void* pointer) {
  return api([&] {
    require(pointer);
    require(release(pointer, true), hipErrorHostMemoryNotRegistered);
  });
}

hipError_t hipHostGetDevicePointer(void** devicePointer, void* hostPointer, unsigned flags) {
  return api([&] {
    require(flags == 0 && locate(hostPointer));
    give(devicePointer, hostPointer);
  });
}

hipError_t hipHostGetFlags(unsigned* flags, void* pointer) {
  return api([&] {
    const Buffer buffer = requireBuffer(pointer);
    require(buffer.kind != MemoryKind::Device && !buffer.registered);
    give(flags, buffer.flags);
  });
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, const void* pointer) {
  return api([&] {
    require(pointer);
    give(attributes, attributesOf(const_cast<void*>(pointer)));
  });
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t* base, size_t* bytes, hipDeviceptr_t pointer) {
  return api([&] {
    const auto place = locate(pointer);
    if (!place) throw Failure{hipErrorNotFound};
    if (base) *base = reinterpret_cast<void*>(place->allocation.address);
    if (bytes) *bytes = place->allocation.size;
  });
}

hipError_t hipMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return api([&] {
    const std::size_t total = emu::Memory::capacity();
    if (freeBytes)
      *freeBytes = total - std::min<std::size_t>(total, currentGpu().device.memory().bytesInUse());
    if (totalBytes) *totalBytes = total;
  });
}
