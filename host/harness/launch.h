#pragma once

#include <cstdint>
#include <vector>

#include "harness/buffer.h"

namespace gcnkit {

struct Extent {
  std::uint32_t x, y, z;

  // Implicit, so that a number is a size in one dimension.
  constexpr Extent(std::uint32_t x = 1, std::uint32_t y = 1, std::uint32_t z = 1) : x(x), y(y), z(z) {}
};

struct Grid {
  Extent groups;
  Extent groupSize;
  std::uint32_t ldsBytes = 0;  // for .dynamic_lds
};

// The fewest groups that give each of `count` elements a work-item, and never none.
constexpr Grid cover(std::uint32_t count, std::uint32_t groupSize = 256) {
  return {count == 0 ? 1 : (count - 1) / groupSize + 1, groupSize};
}

// A group of `groupSize` for each `tile` that it takes to cover `size`.
constexpr Grid tiles(Extent size, Extent tile, Extent groupSize) {
  return {{cover(size.x, tile.x).groups.x, cover(size.y, tile.y).groups.x, cover(size.z, tile.z).groups.x},
          groupSize};
}

// One argument of a launch: a number, a plain struct, a Buffer, a pointer into one, or nullptr.
struct Argument {
  ValueType type;  // of the value, or of a buffer's elements
  bool pointer = false;
  std::vector<std::byte> bytes;
  std::shared_ptr<Allocation> allocation;

  template <class T>
  explicit Argument(const T& value) : Argument(ValueType::of<T>(), &value) {
    static_assert(!std::is_pointer_v<T>, "pass a Buffer, or buffer.at(index)");
  }
  template <class T>
  explicit Argument(const Buffer<T>& buffer) : Argument(buffer.at(0)) {}
  explicit Argument(const BufferPointer& buffer);
  explicit Argument(std::nullptr_t);
  Argument(ValueType type, const void* value);
};

}  // namespace gcnkit
