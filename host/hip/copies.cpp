#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "hip/runtime.h"

using namespace gcnkit;
using namespace gcnkit::hip;

namespace {

// The page after device memory is never host memory.
constexpr std::uint64_t kGuardBytes = 4096;
constexpr unsigned kDeviceToDeviceNoCu = 1024;  // a hipMemcpyKind from HIP 6

struct Rows {
  std::size_t width = 0;  // in bytes
  std::size_t height = 1;

  bool empty() const { return width == 0 || height == 0; }
  std::size_t span(std::size_t pitch) const {
    std::size_t bytes = 0;
    require(!__builtin_mul_overflow(pitch, height - 1, &bytes) &&
            !__builtin_add_overflow(bytes, width, &bytes));
    return bytes;
  }
};

// Whether the bytes are the runtime's, and not plain host memory. Refuses a range that strays or was freed.
bool checkRange(std::string_view role, const void* pointer, std::size_t bytes) {
  require(pointer);
  const std::uint64_t address = addressOf(pointer);
  const auto refuseRange = [&](std::string_view fault, const emu::Allocation& allocation) {
    refuse(hipErrorInvalidValue, "host-call",
           fmt::format("{}, {} bytes at {:#x}, {} the buffer of {} bytes at {:#x}", role, bytes, address,
                       fault, allocation.size, allocation.address));
  };
  if (const auto place = locate(pointer)) {
    if (!place->allocation.holds(address, bytes)) refuseRange("runs past the end of", place->allocation);
    return true;
  }
  for (Gpu& gpu : runtime().gpus) {
    const auto near = gpu.device.memory().nearest(address);
    if (!near) continue;
    if (near->freed && near->holds(address, 1)) refuseRange("was freed with", *near);
    if (near->kind == emu::MemoryKind::Device && address - near->end() < kGuardBytes) {
      refuseRange("lies past the end of", *near);
    }
  }
  return false;
}

// As in HIP, the table of allocations says where each side is. The direction given is only a hint.
void copy(void* to, std::size_t toPitch, const void* from, std::size_t fromPitch, Rows rows,
          hipMemcpyKind direction) {
  if (rows.empty()) return;
  const auto number = static_cast<unsigned>(direction);
  require(number <= hipMemcpyDefault || number == kDeviceToDeviceNoCu, hipErrorInvalidMemcpyDirection);
  require(rows.width <= toPitch && rows.width <= fromPitch, hipErrorInvalidPitchValue);
  const std::shared_lock lock(runtime().buffersLock);
  const bool toKnown = checkRange("the destination of a copy", to, rows.span(toPitch));
  const bool fromKnown = checkRange("the source of a copy", from, rows.span(fromPitch));
  if (!toKnown && !fromKnown && direction != hipMemcpyHostToHost && direction != hipMemcpyDefault) {
    refuse(hipErrorInvalidValue, "host-call",
           fmt::format("neither side of the copy from {} to {} is device memory", from, to));
  }
  for (std::size_t row = 0; row < rows.height; ++row) {
    std::memmove(static_cast<std::byte*>(to) + row * toPitch,
                 static_cast<const std::byte*>(from) + row * fromPitch, rows.width);
  }
}

template <class Element>
void fill(void* to, std::size_t pitch, Element value, Rows rows) {
  if (rows.empty()) return;
  require(rows.width <= pitch);
  const std::shared_lock lock(runtime().buffersLock);
  if (!checkRange("the destination of a fill", to, rows.span(pitch))) {
    refuse(hipErrorInvalidValue, "host-call", fmt::format("cannot fill {}: it is not device memory", to));
  }
  using Unaligned [[gnu::aligned(1)]] = Element;
  for (std::size_t row = 0; row < rows.height; ++row) {
    auto* first = reinterpret_cast<Unaligned*>(static_cast<std::byte*>(to) + row * pitch);
    for (std::size_t i = 0; i < rows.width / sizeof(Element); ++i) first[i] = value;
  }
}

template <class Element>
hipError_t fillElements(void* to, Element value, std::size_t count, hipStream_t stream) {
  return api([&] {
    streamOf(stream);
    require(count <= SIZE_MAX / sizeof(Element));
    fill(to, SIZE_MAX, value, {.width = count * sizeof(Element)});
  });
}

// One side of a hip_Memcpy2D. HIP 6 gave hipMemoryType new values.
const std::byte* cornerOf(int type, const void* host, const void* device, std::size_t offset) {
  const int hostType = hipMajor() < 6 ? 0 : 1;
  const int arrayType = hipMajor() < 6 ? 2 : 10;
  if (type == arrayType) lack("texture arrays");
  const void* start = type == hostType ? host : device;
  require(start);
  return reinterpret_cast<const std::byte*>(addressOf(start) + offset);
}

#if HIP_VERSION_MAJOR >= 7
using HostSource = const void*;
#else
using HostSource = void*;
#endif

}  // namespace

hipError_t hipMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                            size_t height, hipMemcpyKind direction, hipStream_t stream) {
  return api([&] {
    streamOf(stream, hipErrorInvalidValue);
    copy(to, toPitch, from, fromPitch, {width, height}, direction);
  });
}

hipError_t hipMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                       size_t height, hipMemcpyKind direction) {
  return api([&] {
    copy(to, toPitch, from, fromPitch, {width, height}, direction);
    currentGpu().wait();
  });
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t bytes, hipMemcpyKind direction,
                          hipStream_t stream) {
  return api([&] {
    streamOf(stream);
    copy(to, bytes, from, bytes, {.width = bytes}, direction);
  });
}

hipError_t hipMemcpyWithStream(void* to, const void* from, size_t bytes, hipMemcpyKind direction,
                               hipStream_t stream) {
  const hipError_t code = hipMemcpyAsync(to, from, bytes, direction, stream);
  return code == hipSuccess ? hipStreamSynchronize(stream) : code;
}

hipError_t hipMemcpy(void* to, const void* from, size_t bytes, hipMemcpyKind direction) {
  return hipMemcpyWithStream(to, from, bytes, direction, nullptr);
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t to, HostSource from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}

hipError_t hipMemcpyDtoH(void* to, hipDeviceptr_t from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}

hipError_t hipMemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes) {
  return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, HostSource from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, stream);
}

hipError_t hipMemcpyDtoHAsync(void* to, hipDeviceptr_t from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToHost, stream);
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes, hipStream_t stream) {
  return hipMemcpyAsync(to, from, bytes, hipMemcpyDeviceToDevice, stream);
}

hipError_t hipMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                              hipStream_t stream) {
  return api([&] {
    streamOf(stream);
    gpuAt(toDevice);
    gpuAt(fromDevice);
    copy(to, bytes, from, bytes, {.width = bytes}, hipMemcpyDeviceToDevice);
  });
}

hipError_t hipMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
  return thenWait(hipMemcpyPeerAsync(to, toDevice, from, fromDevice, bytes, nullptr));
}

hipError_t hipMemcpyParam2DAsync(const hip_Memcpy2D* p, hipStream_t stream) {
  return api([&] {
    require(p);
    streamOf(stream);
    copy(const_cast<std::byte*>(
             cornerOf(p->dstMemoryType, p->dstHost, p->dstDevice, p->dstXInBytes + p->dstY * p->dstPitch)),
         p->dstPitch,
         cornerOf(p->srcMemoryType, p->srcHost, p->srcDevice, p->srcXInBytes + p->srcY * p->srcPitch),
         p->srcPitch, {p->WidthInBytes, p->Height}, hipMemcpyDefault);
  });
}

hipError_t hipMemcpyParam2D(const hip_Memcpy2D* parameters) {
  return thenWait(hipMemcpyParam2DAsync(parameters, nullptr));
}

hipError_t hipMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                            hipStream_t stream) {
  return api([&] {
    streamOf(stream);
    fill<std::uint8_t>(to, pitch, value, {width, height});
  });
}

hipError_t hipMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return hipMemset2DAsync(to, pitch, value, width, height, nullptr);
}

hipError_t hipMemsetAsync(void* to, int value, size_t bytes, hipStream_t stream) {
  return fillElements<std::uint8_t>(to, value, bytes, stream);
}

hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count, hipStream_t stream) {
  return fillElements(to, value, count, stream);
}

hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count, hipStream_t stream) {
  return fillElements(to, value, count, stream);
}

hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
  return fillElements(to, value, count, stream);
}

hipError_t hipMemset(void* to, int value, size_t bytes) { return hipMemsetAsync(to, value, bytes, nullptr); }

hipError_t hipMemsetD8(hipDeviceptr_t to, unsigned char value, size_t count) {
  return fillElements(to, value, count, nullptr);
}

hipError_t hipMemsetD16(hipDeviceptr_t to, unsigned short value, size_t count) {
  return fillElements(to, value, count, nullptr);
}

hipError_t hipMemsetD32(hipDeviceptr_t to, int value, size_t count) {
  return fillElements(to, value, count, nullptr);
}
