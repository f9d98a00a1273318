#pragma once

#include "emu/compiled/embedded/cuda_memory.inc"

// One lane's access through a buffer resource.
namespace gcnkit::compiled {

inline constexpr auto kGeneration = static_cast<Generation>(kGenerationNumber);

struct Buffer {
  Scratch* scratch;
  Words<4> resource;
  bool indexed;
  u32 lane;
  u32 index;
  u32 offset;
  u32 immediate;
  u32 skipped;  // the scalar offset
};

// A lane's place in a buffer of any kind.
class BufferPlace {
 public:
  BufferPlace(Site site, const Buffer& at, bool formatted)
      : buffer_(at.resource.at, kGeneration, at.indexed, formatted),
        skipped_(buffer_.foldsScalarOffset(kGeneration) ? 0 : at.skipped),
        offset_(at.offset + at.immediate + (at.skipped - skipped_)),
        index_(at.index + (buffer_.addsLane ? at.lane : 0)) {
    if (buffer_.type != 0) stop(Stop::Error, site.instruction);
  }

  // For the part of an access of `bytes` that ends at `end`.
  bool isInRange(unsigned end, unsigned bytes) const {
    return buffer_.isInRange(kGeneration, index_, offset_, end, isa::minimum(bytes, 4U),
                             buffer_.checksScalarOffset(kGeneration) ? skipped_ : 0);
  }
  u64 addressOf(unsigned start) const {
    return buffer_.base + skipped_ + buffer_.place(index_, offset_ + start);
  }

 private:
  emu::BufferResource buffer_;
  u32 skipped_;
  u32 offset_;
  u32 index_;
};

template <Shape kShape>
__forceinline__ Quick quickWay(Site site, Buffer at) {
  const emu::BufferResource buffer(at.resource.at, kGeneration, false);
  const u64 offset = u64{at.offset} + at.immediate + at.skipped;
  const Quick quick = quickWay<kShape>(site, Global{buffer.base + offset});
  return {(at.indexed || !buffer.isRaw() || offset + kShape.bytes > buffer.records) | quick.misses,
          quick.place};
}

// Each dword of a plain load or store is checked against the range by itself, and swizzled by itself.
template <Shape kShape, class Data>
__noinline__ Data anyWay(Data data, Site site, Buffer at) {
  const emu::BufferResource buffer(at.resource.at, kGeneration, at.indexed);
  const bool intoScratch = buffer.base - kScratchAddress <= u64{kScratchBytes} * kWaveSize;
  if (!at.indexed && buffer.hasLayoutOfScratch(kGeneration, kWaveSize) && intoScratch)
    return anyWay<kShape>(data, site,
                          Private{at.scratch, buffer.base + at.skipped, at.offset + at.immediate});
  const BufferPlace place(site, at, false);
  const auto movePart = [&]<Shape kPart>(unsigned start, auto& part) {
    if (place.isInRange(start + kPart.bytes, kShape.bytes)) {
      part = anyWay<kPart>(part, site, Global{place.addressOf(start)});
    } else {
      part = {};
    }
  };
  if constexpr (__is_same(Data, Target) || kShape.bytes <= 4) {
    movePart.template operator()<kShape>(0, data);
  } else {
#pragma unroll
    for (unsigned dword = 0; dword < kShape.bytes / 4; ++dword) {
      Words<1> part{data.at[dword]};
      movePart.template operator()<kShape.withBytes(4)>(4 * dword, part);
      data.at[dword] = part.at[0];
    }
  }
  return data;
}

}  // namespace gcnkit::compiled
