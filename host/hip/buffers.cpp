#include <fmt/core.h>

#include <algorithm>

#include "hip/runtime.h"

using namespace gcnkit;
using namespace gcnkit::hip;
using emu::MemoryKind;
using Origin = Buffer::Origin;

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

void allocate(void** result, std::size_t bytes, const Buffer& buffer) {
  give(result, nullptr);
  if (bytes == 0) return;
  void* pointer = buffer.gpu->device.memory().allocate(bytes, buffer.kind);
  require(pointer, hipErrorOutOfMemory);
  record(pointer, bytes, buffer, hipErrorOutOfMemory);
  *result = pointer;
}

void allocate(void** result, std::size_t bytes, MemoryKind kind, unsigned flags = 0) {
  allocate(result, bytes, {.gpu = &currentGpu(), .kind = kind, .flags = flags});
}

bool release(const void* pointer, Origin origin) {
  const std::lock_guard lock(runtime().buffersLock);
  const auto found = runtime().buffers.find(pointer);
  if (found == runtime().buffers.end() || found->second.origin != origin) return false;
  withdraw(pointer, found->second);
  runtime().buffers.erase(found);
  return true;
}

}  // namespace

std::optional<Buffer> gcnkit::hip::bufferAround(const void* pointer) {
  const std::shared_lock lock(runtime().buffersLock);
  const auto place = locate(pointer);
  if (!place) return std::nullopt;
  const auto found = runtime().buffers.find(reinterpret_cast<const void*>(place->allocation.address));
  return found == runtime().buffers.end() ? Buffer{.gpu = place->gpu} : found->second;
}

void* gcnkit::hip::allocateManagedVariable(std::size_t bytes) {
  void* pointer = nullptr;
  allocate(&pointer, std::max<std::size_t>(bytes, 1),
           {.gpu = &currentGpu(), .kind = MemoryKind::Managed, .origin = Origin::Variable});
  return pointer;
}

void gcnkit::hip::releaseManagedVariable(const void* pointer) { release(pointer, Origin::Variable); }

void gcnkit::hip::releaseBuffersOf(const Gpu& gpu) {
  const std::lock_guard lock(runtime().buffersLock);
  std::erase_if(runtime().buffers, [&](const auto& entry) {
    const bool goes = entry.second.gpu == &gpu && entry.second.origin != Origin::Variable;
    if (goes) withdraw(entry.first, entry.second);
    return goes;
  });
}

hipError_t hipMalloc(void** pointer, size_t bytes) {
  return api([&] { allocate(pointer, bytes, MemoryKind::Device); });
}

hipError_t hipExtMallocWithFlags(void** pointer, size_t bytes, unsigned flags) {
  constexpr unsigned kLastFlag = 4;  // hipDeviceMallocContiguous; the kinds differ only in a card's caches
  return api([&] {
    require(flags <= kLastFlag);
    allocate(pointer, bytes, MemoryKind::Device, flags);
  });
}

hipError_t hipMallocAsync(void** pointer, size_t bytes, hipStream_t stream) {
  return api([&] { allocate(pointer, bytes, {.gpu = streamOf(stream).gpu}); });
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

hipError_t hipMemAllocPitch(hipDeviceptr_t* pointer, size_t* pitch, size_t width, size_t height, unsigned) {
  return hipMallocPitch(pointer, pitch, width, height);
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

hipError_t hipMemAllocHost(void** pointer, size_t bytes) { return hipMallocHost(pointer, bytes); }

hipError_t hipMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return api([&] {
    require(bytes > 0 && (flags == hipMemAttachGlobal || flags == hipMemAttachHost));
    allocate(pointer, bytes, MemoryKind::Managed);
  });
}

hipError_t hipFree(void* pointer) {
  return api([&] {
    if (pointer && !release(pointer, Origin::Allocated)) {
      refuse(hipErrorInvalidValue, "host-call",
             fmt::format("cannot free {}: it is not the start of a live allocation", pointer));
    }
  });
}

hipError_t hipFreeAsync(void* pointer, hipStream_t stream) {
  const hipError_t code = api([&] {
    streamOf(stream);
    require(pointer || hipMajor() >= 7);
  });
  return code == hipSuccess ? hipFree(pointer) : code;
}

hipError_t hipHostFree(void* pointer) { return hipFree(pointer); }

hipError_t hipFreeHost(void* pointer) { return hipFree(pointer); }

hipError_t hipHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return api([&] {
    require(pointer && bytes > 0 && bytes <= UINT64_MAX - addressOf(pointer) && flags < 16);
    Gpu& gpu = currentGpu();
    require(!locate(pointer) && gpu.device.memory().adopt(pointer, bytes),
            hipErrorHostMemoryAlreadyRegistered);
    record(pointer, bytes,
           {.gpu = &gpu, .kind = MemoryKind::Pinned, .flags = flags, .origin = Origin::Registered},
           hipErrorHostMemoryAlreadyRegistered);
  });
}

hipError_t hipHostUnregister(void* pointer) {
  return api([&] {
    require(pointer);
    require(release(pointer, Origin::Registered), hipErrorHostMemoryNotRegistered);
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
