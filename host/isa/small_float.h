#pragma once

#include "isa/float_format.h"

// Narrow floats as data, with one decoder and one encoder for all of them.
namespace gcnkit::isa {

enum class Specials : u8 {
  None,         // every code is a number
  Ieee,         // the top exponent holds infinities and NaNs
  TopIsNan,     // the largest magnitude is NaN
  MinusZeroNan  // FNUZ: one zero, and one NaN in place of the other
};

struct SmallFloat {
  u32 exponentBits;
  u32 fractionBits;
  i32 bias;
  Specials specials;

  constexpr u32 bits() const { return 1 + exponentBits + fractionBits; }
  constexpr u32 sign() const { return 1U << (bits() - 1); }
  constexpr u32 largest() const {
    if (specials == Specials::Ieee) return sign() - (1U << fractionBits) - 1;
    return sign() - (specials == Specials::TopIsNan ? 2 : 1);
  }
};

inline constexpr SmallFloat kF16{5, 10, 15, Specials::Ieee};
inline constexpr SmallFloat kBf16{8, 7, 127, Specials::Ieee};
inline constexpr SmallFloat kFp8{4, 3, 7, Specials::TopIsNan};
inline constexpr SmallFloat kBf8{5, 2, 15, Specials::Ieee};
inline constexpr SmallFloat kFp6{2, 3, 1, Specials::None};
inline constexpr SmallFloat kBf6{3, 2, 3, Specials::None};
inline constexpr SmallFloat kFp4{2, 1, 1, Specials::None};

constexpr SmallFloat asFnuz(SmallFloat format) {
  return {format.exponentBits, format.fractionBits, format.bias + 1, Specials::MinusZeroNan};
}

// kFp8 or kBf8, as the target has it.
constexpr SmallFloat onTarget(SmallFloat format, Mode mode) {
  return mode.has(Mode::kFp8Ocp) ? format : asFnuz(format);
}

namespace small_float {

inline constexpr u32 kFraction = fp::Format<f32>::kFractionBits;
inline constexpr i32 kBias = fp::Format<f32>::kBias;
inline constexpr u32 kSign = fp::Format<f32>::kSign;
inline constexpr u32 kInfinity = fp::Format<f32>::kInfinity;
inline constexpr u32 kNan = kInfinity | fp::Format<f32>::kQuiet;

}  // namespace small_float

// Exact. It reads the low bits of `code` only, and is for formats whose exponent is narrower than f32's.
[[gnu::always_inline]] constexpr f32 decodeSmall(SmallFloat format, u32 code) {
  using namespace small_float;
  const u32 magnitude = code & (format.sign() - 1);
  const u32 sign = code << (32 - format.bits()) & kSign;
  const u32 normal = (magnitude << (kFraction - format.fractionBits)) + ((kBias - format.bias) << kFraction);
  const auto smallest = bitCast<f32>((kBias + 1 - format.bias - format.fractionBits) << kFraction);
  const u32 denormal = bitCast<u32>(static_cast<f32>(static_cast<i32>(magnitude)) * smallest);
  u32 bits = magnitude >> format.fractionBits == 0 ? denormal : normal;
  if (magnitude > format.largest()) bits = kNan;
  if (format.specials == Specials::Ieee && magnitude == format.largest() + 1) bits = kInfinity;
  if (format.specials == Specials::MinusZeroNan && (magnitude | sign) == kSign) bits = kNan;
  return bitCast<f32>(bits | sign);
}

// A shared scale is an exponent alone (E8M0), with f32's bias.
inline constexpr u32 kUnitScale = 127;
inline constexpr u32 kNanScale = 255;

constexpr u32 scaleIn(u32 floatBits) { return floatBits >> small_float::kFraction & 0xff; }

constexpr f32 decodeScale(u32 scale) {
  using namespace small_float;
  return bitCast<f32>(scale == kNanScale ? kNan : maximum(scale << kFraction, 1U << (kFraction - 1)));
}

struct Narrowing {
  u32 scale = kUnitScale;  // which divides the value
  bool saturate = false;   // in place of infinity or NaN, on overflow
  bool stochastic = false;
  u32 random = 0;  // a fraction of the last place, added before truncating
};

// Rounds once: to nearest even, or stochastically.
[[gnu::always_inline]] constexpr u32 encodeSmall(SmallFloat format, f32 value, Narrowing how) {
  using namespace small_float;
  const auto magnitude = static_cast<i32>(fp::magnitudeOf(value));
  const u32 sign = fp::signOf(value) >> (32 - format.bits());
  // A scale can bring a denormal into range, so it is normalised, with an exponent that may be negative.
  constexpr i32 kDenormalShift = kFraction - 1;
  const i32 normalised = magnitude >> kFraction == 0 ? bitCast<i32>(static_cast<f32>(magnitude)) -
                                                           ((kBias + kDenormalShift) << kFraction)
                                                     : magnitude;
  const i32 exponent = (normalised >> kFraction) - static_cast<i32>(how.scale) + format.bias;
  const u32 significand = magnitude == 0 ? 0 : (normalised & ((1U << kFraction) - 1)) | 1U << kFraction;

  const u32 shift = minimum(maximum(1 - exponent, 0), 31);
  const u32 aligned = significand >> shift;
  const u32 dropped = kFraction - format.fractionBits;
  const u32 sticky = aligned << shift != significand ? 1 : 0;
  const u32 rounded = how.stochastic
                          ? aligned + (how.random >> (32 - dropped))
                          : (aligned | sticky) + (1U << (dropped - 1)) - 1 + (aligned >> dropped & 1);
  u32 code = (rounded >> dropped) + (maximum(exponent - 1, 0) << format.fractionBits);

  // The code after the largest is infinity or NaN, and for FNUZ that is the sign bit.
  const bool finiteOnly = format.specials == Specials::None;
  if (code > format.largest() || fp::isInfinite(value))
    code = format.largest() + (how.saturate || finiteOnly ? 0 : 1);
  if (fp::isNan(value) || how.scale == kNanScale) {
    const u32 quiet = format.specials == Specials::Ieee ? 1U << (format.fractionBits - 1) : 0;
    code = finiteOnly ? format.largest() : format.largest() + 1 + quiet;
  }
  return format.specials == Specials::MinusZeroNan && code == 0 ? 0 : code | sign;
}

// The wider side of a conversion is f32, f16 or bf16.
// clang-format off
template <class T> inline constexpr u32 kFractionBitsOf = fp::Format<T>::kFractionBits;
template <> inline constexpr u32 kFractionBitsOf<bf16> = kBf16.fractionBits;
constexpr f32 asSingle(f32 value) { return value; }
constexpr f32 asSingle(bf16 value) { return fp::widened(value); }
// clang-format on

// The bits of the nearest T. The FP16_OVFL mode saturates an f16 that was finite.
template <class T>
[[gnu::always_inline]] constexpr u32 nearestBits(f32 value, Mode mode) {
  if constexpr (__is_same(T, f32)) {
    return fp::bitsOf(value);
  } else if constexpr (__is_same(T, bf16)) {
    return fp::nearestBf16(value).bits;
  } else {
    constexpr f32 kLargest = fp::kLargest<f16>;
    const bool saturate = mode.has(Mode::kFp16Overflow) && fp::isFinite(value);
    return fp::bitsOf(static_cast<f16>(saturate ? fp::limited(value, -kLargest, kLargest) : value));
  }
}

// The bits of the T nearest to a code times the exponent of `scaleOperand`.
template <class T>
[[gnu::always_inline]] constexpr u32 decodeScaled(SmallFloat format, u32 code, u32 scaleOperand, Mode mode) {
  // Past this every f16 overflows, and the f32 product must not, or it would pass for a true infinity.
  constexpr u32 kLargestForHalves = kUnitScale + 64;
  u32 scale = scaleIn(scaleOperand);
  if (__is_same(T, f16) && scale != kNanScale) scale = minimum(scale, kLargestForHalves);
  return nearestBits<T>(decodeSmall(format, code) * decodeScale(scale), mode);
}

// Only the bits of `random` that line up with the fraction of a T count.
template <class T>
constexpr Narrowing stochastically(Narrowing how, SmallFloat format, u32 random) {
  how.stochastic = true;
  how.random = random & ~(~0U >> (kFractionBitsOf<T> - format.fractionBits));
  return how;
}

}  // namespace gcnkit::isa
