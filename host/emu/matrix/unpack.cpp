#include "emu/matrix/unpack.h"

#include "emu/lower/float_mode.h"
#include "emu/operations.h"
#include "isa/matrix_elements.h"

namespace gcnkit::emu {
namespace {

using isa::Element;
using isa::small_float::kSign;

using namespace isa::matrix;

static_assert(fromIndex(1) == kRow);

template <u32 (*kDecode)(u32), bool kStraddles = false>
void unpack(Wave& wave, PackedItems items, Slot to) {
  for (unsigned first = 0; first < items.extent.lane; first += kChunkLanes) {
#pragma clang loop unroll(disable)
    for (unsigned item = 0; item < items.extent.item; ++item) {
      const unsigned bit = items.firstBit + item * items.stride;
      const u32* row = wave.file + items.registers + bit / 32 * kRow + first;
      Chunk chunk = loadChunk(row) >> bit % 32;
      if (kStraddles && bit % 32 + items.stride > 32) chunk |= loadChunk(row + kRow) << (32 - bit % 32);
      u32 values[kChunkLanes];
      storeChunk(values, chunk);
#pragma clang loop vectorize_width(kHostLanes) interleave_count(kChunkLanes / kHostLanes) unroll(disable)
      for (u32& value : values) value = kDecode(value);
      storeChunk(wave.file + to + item * kRow + first, loadChunk(values));
    }
  }
}

// The commonest operand takes both items of a register at once.
void unpackHalfPairs(Wave& wave, PackedItems items, Slot to) {
  using Halves = f16 __attribute__((ext_vector_type(16)));
  using Singles = f32 __attribute__((ext_vector_type(8)));
  for (unsigned first = 0; first < items.extent.lane; first += 8) {
    const u32* from = wave.file + items.registers + first;
    u32* out = wave.file + to + first;
#pragma clang loop unroll(disable)
    for (unsigned item = 0; item < items.extent.item; item += 2, from += kRow, out += 2 * kRow) {
      Halves halves;
      std::memcpy(&halves, from, sizeof halves);
      const Singles even = __builtin_convertvector(halves.even, Singles);
      const Singles odd = __builtin_convertvector(halves.odd, Singles);
      std::memcpy(out, &even, sizeof even);
      std::memcpy(out + kRow, &odd, sizeof odd);
    }
  }
}

void unpackDoubles(Wave& wave, PackedItems items, Slot to) {
  const u32 flip = items.negate[0] ? kSign : 0;
  for (unsigned item = 0; item < items.extent.item; ++item) {
    const u32* __restrict from = wave.file + items.registers + item * 2 * kRow;
    u32* __restrict out = wave.file + to + item * 2 * kRow;
    for (unsigned lane = 0; lane < kRow; ++lane) {
      out[2 * lane] = from[lane];
      out[2 * lane + 1] = from[kRow + lane] ^ flip;
    }
  }
}

void packDoubles(u32* __restrict to, const u32* __restrict from) {
  for (unsigned lane = 0; lane < kRow; ++lane) {
    to[lane] = from[2 * lane];
    to[kRow + lane] = from[2 * lane + 1];
  }
}

struct Unpacker {
  void (*run)(Wave&, PackedItems, Slot);
  std::string_view decoder;
};
#define UNPACKER(straddles, ...) \
  Unpacker { unpack<__VA_ARGS__, straddles>, #__VA_ARGS__ }

Unpacker unpackerOf(Element element, unsigned stride, bool fnuz) {
  switch (element) {
    case Element::F64: return {unpackDoubles, {}};
    case Element::F32:
    case Element::I32: break;
    case Element::Xf32: return UNPACKER(false, fromXf32);
    case Element::F16: return {stride == 16 ? unpackHalfPairs : unpack<fromHalf>, "fromHalf"};
    case Element::Bf16: return UNPACKER(false, fromBrain);
    case Element::Fp8: return fnuz ? UNPACKER(false, fromFp8Fnuz) : UNPACKER(false, fromFp8);
    case Element::Bf8: return fnuz ? UNPACKER(false, fromBf8Fnuz) : UNPACKER(false, fromBf8);
    case Element::Fp6: return UNPACKER(true, fromFp6);
    case Element::Bf6: return UNPACKER(true, fromBf6);
    case Element::Fp4: return UNPACKER(false, fromFp4);
    case Element::I8: return UNPACKER(false, fromInteger<i32, 8>);
    case Element::U8: return UNPACKER(false, fromInteger<u32, 8>);
    case Element::I4: return UNPACKER(false, fromInteger<i32, 4>);
    case Element::U4: return UNPACKER(false, fromInteger<u32, 4>);
  }
  return UNPACKER(false, fromSingle);
}

Slot emitUnpack(Lowering& lowering, const PackedItems& items, Unpacker unpacker) {
  const unsigned count = items.extent.item;
  const Slot to = lowering.temporaryRows(count * (items.stride == 64 ? 2 : 1));
  if (items.stride == 64) {
    describe(lowering, op::MoveDoubles{to, items.registers, count, items.negate[0] ? kSign : 0});
  } else {
    describe(lowering,
             op::Unpack{unpacker.decoder, to, items.registers, count, items.firstBit, items.stride});
  }
  lowering.emit([=, run = unpacker.run](Wave& wave) { run(wave, items, to); });
  return to;
}

}  // namespace

Slot unpackNumbers(Lowering& lowering, const PackedItems& items, Element element) {
  const bool fnuz = lowering.target.has(Feature::Fp8Fnuz);
  const Slot numbers = emitUnpack(lowering, items, unpackerOf(element, items.stride, fnuz));
  for (unsigned item = 0; item < items.extent.item && element != Element::F64; ++item) {
    const LaneArgument row = LaneArgument{numbers}.dword(item);
    const bool negate = items.negate[item % 2];
    if (negate || items.absolute)
      lowering.emitLanes<changeSign>(row.slot, kAllLanesSlot,
                                     {row, settingOf(items.absolute), settingOf(negate)});
  }
  return numbers;
}

Slot unpackScales(Lowering& lowering, const PackedItems& items) {
  return emitUnpack(lowering, items, UNPACKER(false, fromScale));
}

Slot unpackIndices(Lowering& lowering, const PackedItems& items) {
  return emitUnpack(lowering, items, UNPACKER(false, fromIndex));
}

void packNumbers(Lowering& lowering, const PackedItems& items, Element element, Slot numbers) {
  for (unsigned item = 0, bit = items.firstBit; item < items.extent.item; ++item, bit += items.stride) {
    const Slot to = items.registers + bit / 32 * kRow;
    if (element == Element::F64) {
      const Slot from = numbers + item * 2 * kRow;
      emitAs(lowering, op::MoveDoubles{to, from, 1, 0},
             [=](Wave& wave) { packDoubles(wave.file + to, wave.file + from); });
      continue;
    }
    const auto arguments = {LaneArgument{numbers}.dword(item), LaneArgument{to}, settingOf(bit % 32),
                            settingOf(laneMode(lowering).value)};
    if (element == Element::F16) {
      lowering.emitLanes<packHalf<f16>>(to, kAllLanesSlot, arguments);
    } else {
      lowering.emitLanes<packHalf<isa::bf16>>(to, kAllLanesSlot, arguments);
    }
  }
}

}  // namespace gcnkit::emu
