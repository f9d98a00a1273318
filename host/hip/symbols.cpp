// The __device__, __constant__ and __managed__ variables of compiled programs.
#include "hip/fat_binaries.h"

using namespace gcnkit::hip;

namespace {

// Runs `copy` on the bytes of a variable from `offset` on. `refused` is the direction that cannot be meant.
hipError_t withVariable(const void* symbol, std::size_t offset, std::size_t bytes, hipMemcpyKind direction,
                        hipMemcpyKind refused, hipStream_t stream, const auto& copy) {
  void* address = nullptr;
  const hipError_t code = api([&] {
    require(direction != refused && direction != hipMemcpyHostToHost, hipErrorInvalidMemcpyDirection);
    const auto variable = registeredVariable(symbol, *streamOf(stream).gpu);
    require(offset <= variable.size() && bytes <= variable.size() - offset);
    address = variable.data() + offset;
  });
  return code == hipSuccess ? copy(address) : code;
}

}  // namespace

hipError_t hipGetSymbolAddress(void** address, const void* symbol) {
  return api([&] { give(address, registeredVariable(symbol, currentGpu()).data()); });
}

hipError_t hipGetSymbolSize(size_t* bytes, const void* symbol) {
  return api([&] { give(bytes, registeredVariable(symbol, currentGpu()).size()); });
}

hipError_t hipMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                  hipMemcpyKind direction, hipStream_t stream) {
  return withVariable(symbol, offset, bytes, direction, hipMemcpyDeviceToHost, stream,
                      [&](void* to) { return hipMemcpyAsync(to, from, bytes, direction, stream); });
}

hipError_t hipMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                    hipMemcpyKind direction, hipStream_t stream) {
  return withVariable(symbol, offset, bytes, direction, hipMemcpyHostToDevice, stream,
                      [&](const void* from) { return hipMemcpyAsync(to, from, bytes, direction, stream); });
}

hipError_t hipMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                             hipMemcpyKind direction) {
  return thenWait(hipMemcpyToSymbolAsync(symbol, from, bytes, offset, direction, nullptr));
}

hipError_t hipMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                               hipMemcpyKind direction) {
  return thenWait(hipMemcpyFromSymbolAsync(to, symbol, bytes, offset, direction, nullptr));
}
