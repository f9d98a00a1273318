#pragma once

#include "emu/access/buffer_resource.h"

namespace gcnkit::emu {

// How a scalar memory instruction finds its address. Freestanding: compiled kernels use it too.
struct ScalarAddress {
  // Compilers widen a scalar load past the end of its object, as far as this boundary.
  static constexpr u64 kWideningBoundary = 16;

  i64 immediate;
  u16 base;  // these two are slots
  u16 offset;
  u8 offsetShift;
  u8 bytes;
  bool buffer;

  struct Range {
    u64 address;
    unsigned bytes;  // those that a buffer's range check leaves
    bool lostCarry;  // the low bits of the parts would have made a difference
    bool lostBits;   // some part has any

    // How many of a load's bytes must be allocated.
    u64 neededIfWidened() const {
      const u64 lastLine = (address + bytes - 1) & ~(kWideningBoundary - 1);
      return lastLine > address ? lastLine - address + 1 : 1;
    }
  };

  // Each part of the address loses its low bits by itself.
  [[gnu::always_inline]] Range find(const u32* scalars) const {
    const u64 low = isa::minimum<unsigned>(bytes, sizeof(u32)) - 1;
    u64 start = scalars[base] | u64{scalars[base + 1]} << 32;
    u64 size = 0;
    if (buffer) {
      // The fields used here are the same in every generation, and the stride is never scaled.
      const BufferResource resource(scalars + base, Generation::Gfx10, false);
      start = resource.base;
      size = (u64{isa::maximum(resource.stride, 1U)} * resource.records) & ~low;
    }
    const u64 variable = u64{scalars[offset]} << offsetShift;
    const u64 distance = (immediate & ~low) + (variable & ~low);
    const u64 left = size - isa::minimum(distance, size);
    return {(start & ~low) + distance, buffer ? static_cast<unsigned>(isa::minimum<u64>(bytes, left)) : bytes,
            (start & low) + (immediate & low) + (variable & low) > low,
            ((start | immediate | variable) & low) != 0};
  }
};

}  // namespace gcnkit::emu
