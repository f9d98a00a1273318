#include "isa/buffer_format.h"

namespace gcnkit::isa {
namespace {

// Sets of Numeric.
constexpr u8 kFixed = 0b00111111;
constexpr u8 kUnscaled = 0b00110011;
constexpr u8 kFloat = 0b10000000;
constexpr u8 kWhole = 0b10110000;
constexpr u8 kAny = kFixed | kFloat;

struct Layout {
  u8 bits[4];
  u8 numerics;
  u8 numericsFromGfx11 = numerics;

  BufferFormat of(unsigned numeric) const {
    return {{bits[0], bits[1], bits[2], bits[3]}, static_cast<Numeric>(numeric)};
  }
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
  return kLayouts[layout - 1].of(numeric);
}

BufferFormat unifiedFormat(Generation generation, u32 code) {
  for (const Layout& layout : kLayouts) {
    u32 numerics = generation >= Generation::Gfx11 ? layout.numericsFromGfx11 : layout.numerics;
    for (; numerics != 0; numerics &= numerics - 1) {
      if (--code == 0) return layout.of(__builtin_ctz(numerics));
    }
  }
  return {};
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

}  // namespace gcnkit::isa
