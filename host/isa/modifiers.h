#pragma once

#include "isa/bits.h"

// What modifiers do to one lane's value, before or after the instruction itself.
namespace gcnkit::isa {

constexpr u32 copy(u32 value) { return value; }

// abs and neg. In each setting, bit 0 stands for the sign of the low half and bit 1 for the top bit.
constexpr u32 changeSigns(u32 value, Selector clear, Selector flip) {
  const auto signs = [](Selector which) { return (which.value & 1) << 15 | (which.value & 2) << 30; };
  return (value & ~signs(clear)) ^ signs(flip);
}

// A byte or half of a register, as SDWA, op_sel and the d16 accesses name them.
struct Field {
  u32 offset = 0;
  u32 width = 32;

  constexpr u32 mask() const { return (~0U >> (32 - width)) << offset; }
};

constexpr u32 extractField(u32 value, Selector offset, Selector width) {
  return value << (32 - offset.value - width.value) >> (32 - width.value);
}

constexpr i32 extractSignedField(u32 value, Selector offset, Selector width) {
  return static_cast<i32>(value << (32 - offset.value - width.value)) >> (32 - width.value);
}

constexpr u32 insertField(u32 value, u32 rest, Selector offset, Selector width) {
  const u32 mask = Field{offset.value, width.value}.mask();
  return (value << offset.value & mask) | (rest & ~mask);
}

// SDWA's UNUSED_SEXT: ones or zeros above the field, and zeros below it.
constexpr u32 insertSignedField(u32 value, Selector offset, Selector width) {
  return static_cast<u32>(extractSignedField(value, {0}, width)) << offset.value;
}

constexpr u32 selectHalves(u32 value, Selector lowOffset, Selector highOffset) {
  return (value >> lowOffset.value & 0xffff) | (value >> highOffset.value << 16);
}

constexpr f32 widenHalf(f16 value) { return value; }

template <class Bits, Bits kExponent>
constexpr Bits flushDenormal(Bits bits) {
  return (bits & kExponent) == 0 ? bits & (Bits{1} << (kBitsOf<Bits> - 1)) : bits;
}
inline constexpr auto flushHalf = flushDenormal<u16, 0x7c00>;
inline constexpr auto flushSingle = flushDenormal<u32, 0x7f800000>;
inline constexpr auto flushDouble = flushDenormal<u64, 0x7ff0000000000000>;

// omod. `exponent` is 0 for div:2, 2 for mul:2 and 3 for mul:4. A zero result loses its sign.
template <class T>
constexpr T scaleOutput(T value, Selector exponent) {
  const T scaled = value * static_cast<T>(static_cast<f32>(1 << exponent.value) * 0.5F);
  return scaled == T{0} ? T{0} : scaled;
}

template <class T>
constexpr T clampOutput(T value, Mode mode) {
  if (value != value) return mode.has(Mode::kDx10Clamp) ? T{0} : value;  // NOLINT(misc-redundant-expression)
  return value > T{0} ? minimum(value, T{1}) : T{0};
}

constexpr Pair<f16> clampOutputPair(Pair<f16> value, Mode mode) {
  return {clampOutput(value.low, mode), clampOutput(value.high, mode)};
}

constexpr Pair<u16> flushHalfPair(Pair<u16> bits) { return {flushHalf(bits.low), flushHalf(bits.high)}; }

}  // namespace gcnkit::isa
