#pragma once

#include "isa/vector/float_convert.h"

// How a component of a typed buffer changes between its field in memory and a register. A register holds an
// integer or a float, of 32 bits or, with `d16`, of 16. Freestanding: compiled kernels use it too.
namespace gcnkit::isa {

// Numbered as in the resources of gfx8 and gfx9.
enum class Numeric : u8 { Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Float = 7 };

struct BufferFormat {
  u8 bits[4] = {};  // of each component, from the lowest; 0 for one that is absent
  Numeric numeric = Numeric::Unorm;

  unsigned bytes() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8; }
  bool isValid() const { return bits[0] != 0; }
  bool isInteger() const { return numeric == Numeric::Uint || numeric == Numeric::Sint; }
  bool canBeStored() const { return numeric != Numeric::Uscaled && numeric != Numeric::Sscaled; }
};

namespace components {

inline i32 signExtended(u32 field, unsigned bits) {
  return static_cast<i32>(field << (32 - bits)) >> (32 - bits);
}

inline u16 truncatedToHalf(f32 value) { return fp::bitsOf(fp::halfTowardZero(value)); }

// Floats of 10 and 11 bits are halves with no sign and a shorter fraction.
inline u32 encodeSmallFloat(f32 value, unsigned bits) {
  const u16 half = truncatedToHalf(value);
  if (bits == 16) return half;
  return fp::signOf(value) != 0 && !fp::isNan(value) ? 0 : (half & 0x7fff) >> (15 - bits);
}

inline f64 realOf(u32 field, unsigned bits, Numeric numeric) {
  const u32 largest = ~0U >> (32 - bits);
  switch (numeric) {
    case Numeric::Unorm: return static_cast<f64>(field) / largest;
    case Numeric::Snorm: return maximum(static_cast<f64>(signExtended(field, bits)) / (largest >> 1), -1.0);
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
  if (numeric == Numeric::Uint) return minimum(value, largest);
  if (numeric == Numeric::Sint)
    return fp::limited(components::signExtended(value, d16 ? 16 : 32), -largestSigned - 1, largestSigned) &
           largest;
  const f32 real = d16 ? static_cast<f32>(bitCast<f16>(static_cast<u16>(value))) : bitCast<f32>(value);
  if (numeric == Numeric::Float)
    return bits == 32 ? bitCast<u32>(real) : components::encodeSmallFloat(real, bits);
  if (fp::isNan(real)) return 0;
  const f64 scaled = numeric == Numeric::Unorm ? fp::limited<f64>(real, 0, 1) * largest
                                               : fp::limited<f64>(real, -1, 1) * largestSigned;
  return static_cast<i32>(__builtin_elementwise_roundeven(scaled)) & largest;
}

}  // namespace gcnkit::isa
