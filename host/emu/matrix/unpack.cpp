#include "emu/matrix/unpack.h"

#include "emu/lower/float_mode.h"
#include "isa/small_float.h"

namespace gcnkit::emu {
namespace {

using isa::Element;
using isa::small_float::kSign;

// Each decoder reads the low bits of its argument.
u32 fromSingle(u32 bits) { return bits; }
u32 fromHalf(u32 bits) { return bitCast<u32>(static_cast<f32>(bitCast<f16>(static_cast<u16>(bits)))); }
u32 fromBrain(u32 bits) { return bits << 16; }
u32 fromScale(u32 bits) { return bitCast<u32>(isa::decodeScale(bits & 0xff)); }
u32 fromIndex(u32 bits) { return (bits & 3) * kRow; }

u32 fromXf32(u32 bits) {
  constexpr u32 kKept = 0xffffe000;
  const bool nan = (bits & ~kSign) > isa::small_float::kInfinity;
  return nan ? isa::small_float::kNan : bits & kKept;
}

template <isa::SmallFloat kFormat>
[[gnu::always_inline]] inline u32 fromSmall(u32 bits) {
  return bitCast<u32>(isa::decodeSmall(kFormat, bits));
}

template <class Integer, unsigned kBits>
u32 fromInteger(u32 bits) {
  const auto value = static_cast<i32>(static_cast<Integer>(bits << (32 - kBits)) >> (32 - kBits));
  return bitCast<u32>(static_cast<f32>(value));
}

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

u32 changeSign(u32 bits, isa::Selector clear, isa::Selector flip) {
  return (bits & ~(clear.value << 31)) ^ flip.value << 31;
}

template <class Half>
u32 packHalf(f32 value, u32 rest, isa::Selector offset, isa::Mode mode) {
  return isa::nearestBits<Half>(value, mode) << offset.value | (rest & 0xffff0000 >> offset.value);
}

using Unpacker = void (*)(Wave&, PackedItems, Slot);

Unpacker unpackerOf(Element element, unsigned stride, bool fnuz) {
  switch (element) {
    case Element::F64: return unpackDoubles;
    case Element::F32:
    case Element::I32: break;
    case Element::Xf32: return unpack<fromXf32>;
    case Element::F16: return stride == 16 ? unpackHalfPairs : unpack<fromHalf>;
    case Element::Bf16: return unpack<fromBrain>;
    case Element::Fp8: return fnuz ? unpack<fromSmall<asFnuz(isa::kFp8)>> : unpack<fromSmall<isa::kFp8>>;
    case Element::Bf8: return fnuz ? unpack<fromSmall<asFnuz(isa::kBf8)>> : unpack<fromSmall<isa::kBf8>>;
    case Element::Fp6: return unpack<fromSmall<isa::kFp6>, true>;
    case Element::Bf6: return unpack<fromSmall<isa::kBf6>, true>;
    case Element::Fp4: return unpack<fromSmall<isa::kFp4>>;
    case Element::I8: return unpack<fromInteger<i32, 8>>;
    case Element::U8: return unpack<fromInteger<u32, 8>>;
    case Element::I4: return unpack<fromInteger<i32, 4>>;
    case Element::U4: return unpack<fromInteger<u32, 4>>;
  }
  return unpack<fromSingle>;
}

Slot emitUnpack(Lowering& lowering, const PackedItems& items, Unpacker unpacker) {
  const Slot to = lowering.temporaryRows(items.extent.item * (items.stride == 64 ? 2 : 1));
  lowering.emit([=](Wave& wave) { unpacker(wave, items, to); });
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
  return emitUnpack(lowering, items, unpack<fromScale>);
}

Slot unpackIndices(Lowering& lowering, const PackedItems& items) {
  return emitUnpack(lowering, items, unpack<fromIndex>);
}

void packNumbers(Lowering& lowering, const PackedItems& items, Element element, Slot numbers) {
  for (unsigned item = 0, bit = items.firstBit; item < items.extent.item; ++item, bit += items.stride) {
    const Slot to = items.registers + bit / 32 * kRow;
    if (element == Element::F64) {
      const Slot from = numbers + item * 2 * kRow;
      lowering.emit([=](Wave& wave) { packDoubles(wave.file + to, wave.file + from); });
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
