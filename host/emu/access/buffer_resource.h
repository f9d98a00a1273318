#pragma once

#include "isa/types.h"
#include "target/target.h"

namespace gcnkit::emu {

// A buffer resource (V#), read from four SGPRs in the layout of one generation.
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
    if (generation >= Generation::Gfx12) stride <<= kStrideShifts[words[3] >> 18 & 3];
    bound = format != 0 || addsLane;
    check = !bound ? Check::RejectAll : gcn ? gcnCheck(generation, indexed) : rdnaCheck(words[3] >> 28 & 3);
  }

 private:
  static constexpr u8 kStrideShifts[] = {0, 2, 3, 5};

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
