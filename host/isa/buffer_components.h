#pragma once

#include <algorithm>
#include <cmath>

#include "isa/buffer_format.h"

// How a component of a typed buffer changes between its field in memory and a register. A register holds an
// integer or a float, of 32 bits or, with `d16`, of 16.
namespace gcnkit::isa {
namespace components {

inline i32 signExtended(u32 field, unsigned bits) {
  return static_cast<i32>(field << (32 - bits)) >> (32 - bits);
}

inline u16 truncatedToHalf(f32 value) {
  const auto nearest = static_cast<f16>(value);
  return bitCast<u16>(nearest) - (std::abs(static_cast<f32>(nearest)) > std::abs(value) ? 1 : 0);
}

// Floats of 10 and 11 bits are halves with no sign and a shorter fraction.
inline u32 encodeSmallFloat(f32 value, unsigned bits) {
  const u16 half = truncatedToHalf(value);
  if (bits == 16) return half;
  return std::signbit(value) && !std::isnan(value) ? 0 : (half & 0x7fff) >> (15 - bits);
}

inline f64 realOf(u32 field, unsigned bits, Numeric numeric) {
  const u32 largest = ~0U >> (32 - bits);
  switch (numeric) {
    case Numeric::Unorm: return static_cast<f64>(field) / largest;
    case Numeric::Snorm: return std::max(static_cast<f64>(signExtended(field, bits)) / (largest >> 1), -1.0);
    case Numeric::Uscaled: return field;
    case Numeric::Sscaled: return signExtended(field, bits);
    default: return bitCast<f16>(static_cast<u16>(bits == 16 ? field : field << (15 - bits)));
  }
}

}  // namespace components

inline u32 decodeComponent(u32 field, unsigned bits, Numeric numeric, bool d16) {
  const u32 mask = d16 ? 0xffff : ~0U;
  if (numeric == Numeric::Uint) return field & mask;
  if (numeric == Numeric::Sint) return components::signExtended(field, bits) & mask;
  if (bits == 32) return d16 ? components::truncatedToHalf(bitCast<f32>(field)) : field;
  const f64 real = components::realOf(field, bits, numeric);
  return d16 ? bitCast<u16>(static_cast<f16>(real)) : bitCast<u32>(static_cast<f32>(real));
}

inline u32 encodeComponent(u32 value, unsigned bits, Numeric numeric, bool d16) {
  const u32 largest = ~0U >> (32 - bits);
  const auto largestSigned = static_cast<i32>(largest >> 1);
  if (numeric == Numeric::Uint) return std::min(value, largest);
  if (numeric == Numeric::Sint)
    return std::clamp(components::signExtended(value, d16 ? 16 : 32), -largestSigned - 1, largestSigned) &
           largest;
  const f32 real = d16 ? static_cast<f32>(bitCast<f16>(static_cast<u16>(value))) : bitCast<f32>(value);
  if (numeric == Numeric::Float)
    return bits == 32 ? bitCast<u32>(real) : components::encodeSmallFloat(real, bits);
  if (std::isnan(real)) return 0;
  const f64 scaled = numeric == Numeric::Unorm ? std::clamp<f64>(real, 0, 1) * largest
                                               : std::clamp<f64>(real, -1, 1) * largestSigned;
  return static_cast<i32>(std::rint(scaled)) & largest;
}

}  // namespace gcnkit::isa
