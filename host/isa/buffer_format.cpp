#include "isa/buffer_format.h"

#include <algorithm>
#include <cmath>

namespace gcnkit::isa {
namespace {

// Sets of Numeric.
constexpr u8 kFixed = 0b00111111;
constexpr u8 kUnscaled = 0b00110011;
constexpr u8 kFloat = 0b10000000;
constexpr u8 kWhole = 0b10110000;
constexpr u8 kAny = kFixed | kFloat;

struct Layout {
  std::array<u8, 4> bits;
  u8 numerics;
  u8 numericsFromGfx11 = numerics;
};

// gfx8 and gfx9 number these from 1. Later generations number each pair of a layout and a Numeric in turn.
// clang-format off
constexpr Layout kLayouts[] = {
    {{8}, kFixed},                {{16}, kAny},                 {{8, 8}, kFixed},
    {{32}, kWhole},               {{16, 16}, kAny},             {{11, 11, 10}, kAny, kFloat},
    {{10, 11, 11}, kAny, kFloat}, {{2, 10, 10, 10}, kFixed, kUnscaled},
    {{10, 10, 10, 2}, kFixed},    {{8, 8, 8, 8}, kFixed},       {{32, 32}, kWhole},
    {{16, 16, 16, 16}, kAny},     {{32, 32, 32}, kWhole},       {{32, 32, 32, 32}, kWhole},
};
// clang-format on

BufferFormat splitFormat(u32 layout, u32 numeric) {
  if (layout - 1 >= std::size(kLayouts) || (kLayouts[layout - 1].numerics >> numeric & 1) == 0) return {};
  return {kLayouts[layout - 1].bits, static_cast<Numeric>(numeric)};
}

BufferFormat unifiedFormat(Generation generation, u32 code) {
  for (const Layout& layout : kLayouts) {
    u32 numerics = generation >= Generation::Gfx11 ? layout.numericsFromGfx11 : layout.numerics;
    for (; numerics != 0; numerics &= numerics - 1) {
      if (--code == 0) return {layout.bits, static_cast<Numeric>(__builtin_ctz(numerics))};
    }
  }
  return {};
}

i32 signExtended(u32 field, unsigned bits) { return static_cast<i32>(field << (32 - bits)) >> (32 - bits); }

u16 truncatedToHalf(f32 value) {
  const auto nearest = static_cast<f16>(value);
  return bitCast<u16>(nearest) - (std::abs(static_cast<f32>(nearest)) > std::abs(value) ? 1 : 0);
}

// Floats of 10 and 11 bits are halves with no sign and a shorter fraction.
u32 encodeSmallFloat(f32 value, unsigned bits) {
  const u16 half = truncatedToHalf(value);
  if (bits == 16) return half;
  return std::signbit(value) && !std::isnan(value) ? 0 : (half & 0x7fff) >> (15 - bits);
}

f64 realOf(u32 field, unsigned bits, Numeric numeric) {
  const u32 largest = ~0U >> (32 - bits);
  switch (numeric) {
    case Numeric::Unorm: return static_cast<f64>(field) / largest;
    case Numeric::Snorm: return std::max(static_cast<f64>(signExtended(field, bits)) / (largest >> 1), -1.0);
    case Numeric::Uscaled: return field;
    case Numeric::Sscaled: return signExtended(field, bits);
    default: return bitCast<f16>(static_cast<u16>(bits == 16 ? field : field << (15 - bits)));
  }
}

}  // namespace

BufferFormat formatOfResource(Generation generation, u32 code) {
  if (generation <= Generation::Gfx9) return splitFormat(code >> 3, code & 7);
  return unifiedFormat(generation, code & (generation == Generation::Gfx10 ? 0x7f : 0x3f));
}

BufferFormat formatOfInstruction(Generation generation, const Instruction& instruction) {
  const u32 code =
      (generation >= Generation::Gfx12 ? instruction.words[1] >> 23 : instruction.words[0] >> 19) & 0x7f;
  return generation <= Generation::Gfx9 ? splitFormat(code & 15, code >> 4) : unifiedFormat(generation, code);
}

u32 decodeComponent(u32 field, unsigned bits, Numeric numeric, bool d16) {
  const u32 mask = d16 ? 0xffff : ~0U;
  if (numeric == Numeric::Uint) return field & mask;
  if (numeric == Numeric::Sint) return signExtended(field, bits) & mask;
  if (bits == 32) return d16 ? truncatedToHalf(bitCast<f32>(field)) : field;
  const f64 real = realOf(field, bits, numeric);
  return d16 ? bitCast<u16>(static_cast<f16>(real)) : bitCast<u32>(static_cast<f32>(real));
}

u32 encodeComponent(u32 value, unsigned bits, Numeric numeric, bool d16) {
  const u32 largest = ~0U >> (32 - bits);
  const auto largestSigned = static_cast<i32>(largest >> 1);
  if (numeric == Numeric::Uint) return std::min(value, largest);
  if (numeric == Numeric::Sint)
    return std::clamp(signExtended(value, d16 ? 16 : 32), -largestSigned - 1, largestSigned) & largest;
  const f32 real = d16 ? static_cast<f32>(bitCast<f16>(static_cast<u16>(value))) : bitCast<f32>(value);
  if (numeric == Numeric::Float) return bits == 32 ? bitCast<u32>(real) : encodeSmallFloat(real, bits);
  if (std::isnan(real)) return 0;
  const f64 scaled = numeric == Numeric::Unorm ? std::clamp<f64>(real, 0, 1) * largest
                                               : std::clamp<f64>(real, -1, 1) * largestSigned;
  return static_cast<u32>(std::lrint(scaled)) & largest;
}

}  // namespace gcnkit::isa
