#pragma once

#include "isa/bits.h"
#include "target/generation.h"

namespace gcnkit::emu {

// A buffer resource (V#), read from four SGPRs in the layout of one generation. Freestanding: compiled
// kernels use it too. Each template works on one lane, or on a host vector of them.
struct BufferResource {
  enum class Check {
    None,
    Bytes,           // offset against records
    Index,           // index against records
    IndexAndStride,  // and offset against stride
    RejectAll,
  };

  u64 base;
  u32 stride;
  u32 records;
  bool addsLane;
  u32 swizzleBytes;  // 0 if not swizzled
  u32 indexStride;
  u32 type;  // 0 for a buffer
  bool bound;
  Check check;

  BufferResource(const u32* words, Generation generation, bool indexed, bool formatted = false)
      : base(words[0] | u64{words[1] & 0xffff} << 32),
        stride(words[1] >> 16 & 0x3fff),
        records(words[2]),
        addsLane((words[3] >> 23 & 1) != 0),
        swizzleBytes(swizzleBytesOf(words, generation)),
        indexStride(8U << (words[3] >> 21 & 3)),
        type(words[3] >> 30) {
    const bool gcn = generation <= Generation::Gfx9;
    const u32 format =
        gcn ? words[3] >> 15 & 0xf : words[3] >> 12 & (generation == Generation::Gfx10 ? 0x7f : 0x3f);
    if (gcn && addsLane && !formatted) stride |= format << 14;
    if (generation >= Generation::Gfx12) stride <<= kStrideShifts >> 4 * (words[3] >> 18 & 3) & 15;
    bound = format != 0 || addsLane;
    check = !bound ? Check::RejectAll : gcn ? gcnCheck(generation, indexed) : rdnaCheck(words[3] >> 28 & 3);
  }

  // Bytes from the base on, checked against `records` alone.
  bool isRaw() const { return type == 0 && check == Check::Bytes && !addsLane && swizzleBytes == 0; }
  bool hasLayoutOfScratch(Generation generation, unsigned waveSize) const {
    return type == 0 && check == Check::None && addsLane && swizzleBytes == 4 && indexStride == waveSize &&
           generation < Generation::Gfx12;
  }
  // gfx12 swizzles the scalar offset with the rest.
  bool foldsScalarOffset(Generation generation) const {
    return generation >= Generation::Gfx12 && swizzleBytes != 0;
  }
  static bool checksScalarOffset(Generation generation) { return generation != Generation::Gfx9; }

  template <class Lanes>
  Lanes place(Lanes index, Lanes offset) const {
    if (swizzleBytes == 0) return index * stride + offset;
    const Lanes indexLow = index & (indexStride - 1);
    const Lanes offsetLow = offset & (swizzleBytes - 1);
    return (index - indexLow) * stride + (offset - offsetLow) * indexStride + indexLow * swizzleBytes +
           offsetLow;
  }

  // Whether the part of an access that ends `end` bytes after its offset passes the range check.
  template <class Lanes>
  auto isInRange(Generation generation, Lanes index, Lanes offset, unsigned end, unsigned partBytes,
                 u32 skipped) const {
    const bool byIndex = check == Check::Index || check == Check::IndexAndStride;
    const bool byOffset = check == Check::Bytes || check == Check::IndexAndStride;
    const u32 limit = check == Check::Bytes ? records - isa::minimum(skipped, records) : stride;
    // Before gfx10 only the first byte of the last component counts.
    if (generation <= Generation::Gfx9) end -= partBytes - 1;
    // gfx8 counts the bytes of the records before this one too.
    if (generation == Generation::Gfx8 && swizzleBytes == 0) offset = place(index, offset);
    const bool never = check == Check::RejectAll || (byIndex && records == 0) || (byOffset && limit < end);
    return (Lanes(never ? 1U : 0U) == 0U) & (index <= (byIndex ? records - 1 : ~0U)) &
           (offset <= (byOffset ? limit - end : ~0U));
  }

 private:
  static constexpr u32 kStrideShifts = 0x5320;  // a digit for each value of the field

  static u32 swizzleBytesOf(const u32* words, Generation generation) {
    if (generation >= Generation::Gfx11) return words[1] >> 30 == 0 ? 0 : 2U << (words[1] >> 30);
    if (words[1] >> 31 == 0) return 0;
    return generation == Generation::Gfx8 ? 2U << (words[3] >> 19 & 3) : 4;
  }

  Check gcnCheck(Generation generation, bool indexed) const {
    if (addsLane && !indexed) return Check::None;
    if (generation == Generation::Gfx8 && swizzleBytes == 0) return Check::Bytes;
    return indexed && stride != 0 ? Check::Index : Check::Bytes;
  }

  Check rdnaCheck(u32 selection) const {
    switch (selection) {
      case 0: return Check::IndexAndStride;
      case 1: return Check::Index;
      case 2: return records == 0 ? Check::RejectAll : Check::None;
      default: return swizzleBytes != 0 && stride != 0 ? Check::IndexAndStride : Check::Bytes;
    }
  }
};

}  // namespace gcnkit::emu
