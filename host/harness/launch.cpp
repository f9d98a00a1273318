#include "harness/launch.h"

namespace gcnkit {

Argument::Argument(ValueType type, const void* value)
    : type(type),
      bytes(static_cast<const std::byte*>(value), static_cast<const std::byte*>(value) + type.bytes) {}

Argument::Argument(std::nullptr_t) : type{ValueType::Kind::Struct, 1}, pointer(true), bytes(sizeof(void*)) {}

Argument::Argument(const BufferPointer& buffer) : Argument(nullptr) {
  allocation = buffer.allocation;
  type = allocation->type();
  const auto address = reinterpret_cast<std::uintptr_t>(allocation->address(buffer.index));
  std::memcpy(bytes.data(), &address, sizeof address);
}

}  // namespace gcnkit
