#pragma once

#include "isa/float_format.h"

// What modifiers do to one lane's value, before or after the instruction itself.
namespace gcnkit::isa {

constexpr u32 copy(u32 value) { return value; }

// abs and neg. In each setting, bit 0 stands for the sign of the low half and bit 1 for the top bit.
template <class Bits>
constexpr Bits changeSigns(Bits value, Selector clear, Selector flip) {
  const auto signs = [](Selector which) {
    return Bits{which.value & 1} << (kBitsOf<Bits> / 2 - 1) | Bits{which.value >> 1} << (kBitsOf<Bits> - 1);
  };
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

constexpr u32 widenHalf(u32 value, Selector offset) {
  return fp::bitsOf(fp::wide(fp::fromBits<f16>(value >> offset.value)));
}

// The functions below take one or two floats as bits. A lone f16 counts as a pair whose high half is unused.
template <class T, class Bits, class Function>
constexpr Bits eachFloat(Bits bits, Function function) {
  if constexpr (sizeof(Bits) == sizeof(T)) {
    return fp::bitsOf(function(fp::fromBits<T>(bits)));
  } else {
    const Bits low = fp::bitsOf(function(fp::fromBits<T>(bits)));
    const Bits high = fp::bitsOf(function(fp::fromBits<T>(bits >> kBitsOf<T>)));
    return low | high << kBitsOf<T>;
  }
}

template <class T, class Bits>
constexpr Bits flushDenormals(Bits bits) {
  return eachFloat<T>(bits, [](T value) { return fp::flushed(value); });
}

// Both halves at once, which is much faster. An exponent that is not zero carries into its sign bit.
template <>
constexpr u32 flushDenormals<f16, u32>(u32 bits) {
  constexpr u32 kSigns = 0x80008000;
  const u32 normal = ((bits & 0x7c007c00) + ~kSigns) & kSigns;
  return bits & ((normal - (normal >> 15)) | kSigns);
}

template <class T, class Bits>
constexpr Bits clampOutput(Bits bits, Mode mode) {
  return eachFloat<T>(bits, [=](T value) {
    const auto clamped = fp::limited<fp::Signed<T>>(fp::bitsOf(value), 0, fp::Format<T>::kOne);
    const fp::Bits<T> ofNan = mode.has(Mode::kDx10Clamp) ? 0 : fp::bitsOf(value);
    return fp::fromBits<T>(fp::isNan(value) ? ofNan : clamped);
  });
}

// omod. `exponent` is 0 for div:2, 2 for mul:2 and 3 for mul:4. A zero or denormal result becomes +0.
template <class T>
constexpr T scaleOutput(T value, Selector exponent) {
  const T scaled =
      fp::narrow<T>(fp::wide(value) * fp::powerOfTwo<fp::Wide<T>>(static_cast<i32>(exponent.value) - 1));
  return fp::fromBits<T>(fp::isTiny(scaled) ? 0 : fp::bitsOf(scaled));
}

// FP16_OVFL. An infinity is an overflow if the same instruction, rounding toward zero, does not give one.
constexpr Pair<u16> saturateOverflows(Pair<f16> value, Pair<f16> towardZero) {
  const auto saturate = [](f16 x, f16 truncated) -> u16 {
    return fp::bitsOf(x) - (fp::isInfinite(x) && fp::isFinite(truncated) ? 1 : 0);
  };
  return {saturate(value.low, towardZero.low), saturate(value.high, towardZero.high)};
}

}  // namespace gcnkit::isa
