#pragma once

#include "isa/small_float.h"

// What a matrix instruction does to one element, before and after its sums. Numbers are f32, as their bits.
namespace gcnkit::isa::matrix {

// Each decoder reads the low bits of its argument.
constexpr u32 fromSingle(u32 bits) { return bits; }
constexpr u32 fromHalf(u32 bits) {
  return bitCast<u32>(static_cast<f32>(bitCast<f16>(static_cast<u16>(bits))));
}
constexpr u32 fromBrain(u32 bits) { return bits << 16; }
constexpr u32 fromScale(u32 bits) { return bitCast<u32>(decodeScale(bits & 0xff)); }

// A sparse index becomes the distance, in lanes, from one item of B to a later one.
constexpr u32 fromIndex(u32 bits) { return (bits & 3) * 64; }

constexpr u32 fromXf32(u32 bits) {
  constexpr u32 kKept = 0xffffe000;
  const bool nan = (bits & ~small_float::kSign) > small_float::kInfinity;
  return nan ? small_float::kNan : bits & kKept;
}

// clang-format off
[[gnu::always_inline]] constexpr u32 fromFp8(u32 bits) { return bitCast<u32>(decodeSmall(kFp8, bits)); }
[[gnu::always_inline]] constexpr u32 fromBf8(u32 bits) { return bitCast<u32>(decodeSmall(kBf8, bits)); }
[[gnu::always_inline]] constexpr u32 fromFp8Fnuz(u32 bits) { return bitCast<u32>(decodeSmall(asFnuz(kFp8), bits)); }
[[gnu::always_inline]] constexpr u32 fromBf8Fnuz(u32 bits) { return bitCast<u32>(decodeSmall(asFnuz(kBf8), bits)); }
[[gnu::always_inline]] constexpr u32 fromFp6(u32 bits) { return bitCast<u32>(decodeSmall(kFp6, bits)); }
[[gnu::always_inline]] constexpr u32 fromBf6(u32 bits) { return bitCast<u32>(decodeSmall(kBf6, bits)); }
[[gnu::always_inline]] constexpr u32 fromFp4(u32 bits) { return bitCast<u32>(decodeSmall(kFp4, bits)); }
// clang-format on

template <class Integer, unsigned kBits>
constexpr u32 fromInteger(u32 bits) {
  const auto value = static_cast<i32>(static_cast<Integer>(bits << (32 - kBits)) >> (32 - kBits));
  return bitCast<u32>(static_cast<f32>(value));
}

// `exponent` is the biased one of the least normal number of the element's original format.
constexpr u32 flushBelow(u32 bits, Selector exponent) {
  return scaleIn(bits) < exponent.value ? bits & small_float::kSign : bits;
}

constexpr u32 changeSign(u32 bits, Selector clear, Selector flip) {
  return (bits & ~(clear.value << 31)) ^ flip.value << 31;
}

constexpr u32 saturateInfinity(u32 bits, Selector) {
  return (bits & ~small_float::kSign) == small_float::kInfinity ? bits - 1 : bits;
}

// A sum of integer products is below 2^24, so it is exact as a float.
constexpr u32 addInteger(f32 sum, u32 c, Clamp clamp) {
  const auto term = static_cast<i32>(sum);
  const u32 total = c + term;
  const bool overflowed = static_cast<i32>((c ^ total) & (term ^ total)) < 0;
  return clamp.value && overflowed ? kLargest<i32> + (c >> 31) : total;
}

template <class Half>
constexpr u32 packHalf(f32 value, u32 rest, Selector offset, Mode mode) {
  return nearestBits<Half>(value, mode) << offset.value | (rest & 0xffff0000 >> offset.value);
}

}  // namespace gcnkit::isa::matrix
