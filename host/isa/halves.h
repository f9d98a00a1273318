#pragma once

#include "isa/bits.h"

// 64-bit operations on the two halves that registers hold. Vector units are slow to join and part those.
namespace gcnkit::isa {

constexpr u64 shiftLeftInHalves(u64 value, u32 count) {
  const auto low = static_cast<u32>(value);
  const u32 high = shiftLeft<u32>(value >> 32, count) | shiftRight(low >> 1, ~count);
  const bool far = (count & 32) != 0;
  return u64{far ? shiftLeft(low, count) : high} << 32 | (far ? 0 : shiftLeft(low, count));
}

constexpr u64 addInHalves(u64 a, u64 b) {
  const Flagged<u32> low = addWithCarry(a, b, false);
  return u64{addWithCarry(a >> 32, b >> 32, low.flag).value} << 32 | low.value;
}

}  // namespace gcnkit::isa
