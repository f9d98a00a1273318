#include "emu/checks/unwritten/marks.h"

#include <algorithm>

#include "emu/lanes.h"

namespace gcnkit::emu::checks {

void Marks::expand(u32* row) const {
  for (unsigned first = 0; first < kMaxLanes; first += kChunkLanes) {
    const Chunk whole = (bitCast<Chunk>(testsOf(halves_[0], first)) & bitsOfHalves(kLowHalf)) |
                        (bitCast<Chunk>(testsOf(halves_[1], first)) & bitsOfHalves(kHighHalf));
    storeChunk(row + first, detailed_ ? whole & loadChunk(bits_ + first) : whole);
  }
}

bool Marks::hasAny(u64 lanes, u32 bits) const {
  lanes &= this->lanes(halvesOfBits(bits));
  if (lanes == 0 || !detailed_) return lanes != 0;
  alignas(64) u32 row[kMaxLanes];
  expand(row);
  u64 marked = 0;
  for (unsigned first = 0; first < kMaxLanes; first += kChunkLanes)
    marked |= lanesOf((loadChunk(row + first) & bits) != 0, first);
  return (marked & lanes) != 0;
}

void Marks::clearBits(u64 lanes, u32 bits) {
  if (bits == bitsOfHalves(halvesOfBits(bits))) return clear(lanes, halvesOfBits(bits));
  alignas(64) u32 row[kMaxLanes];
  expand(row);
  for (u32& lane : row) lane &= ~bits;
  assign(lanes, row, origin_);
}

void Marks::mark(u64 lanes, unsigned halves, const Origin& origin) {
  if (lanes == 0) return;
  origin_ = origin;
  if ((halves & kLowHalf) != 0) halves_[0] |= lanes;
  if ((halves & kHighHalf) != 0) halves_[1] |= lanes;
  for (unsigned first = 0; detailed_ && first < kMaxLanes; first += kChunkLanes) {
    storeChunk(bits_ + first,
               loadChunk(bits_ + first) | (bitCast<Chunk>(testsOf(lanes, first)) & bitsOfHalves(halves)));
  }
}

void Marks::assign(u64 lanes, const u32* row, const Origin& origin) {
  expand(bits_);
  halves_[0] = halves_[1] = 0;
  u64 uneven = 0;
  for (unsigned first = 0; first < kMaxLanes; first += kChunkLanes) {
    const Chunk bits = testsOf(lanes, first) ? loadChunk(row + first) : loadChunk(bits_ + first);
    storeChunk(bits_ + first, bits);
    halves_[0] |= lanesOf((bits & 0xffff) != 0, first);
    halves_[1] |= lanesOf(bits >> 16 != 0, first);
    uneven |= lanesOf(((bits ^ bits >> 1) & 0x7fff7fff) != 0, first);
  }
  detailed_ = uneven != 0;
  if ((this->lanes() & lanes) != 0) origin_ = origin;
}

void Marks::assignLane(unsigned lane, u32 bits, const Origin& origin) {
  const u64 own = u64{1} << lane;
  const unsigned halves = halvesOfBits(bits);
  if (!detailed_ && bits != bitsOfHalves(halves)) {
    std::ranges::fill(bits_, ~0U);
    detailed_ = true;
  }
  clear(own);
  if (bits == 0) return;
  halves_[0] |= (halves & kLowHalf) != 0 ? own : 0;
  halves_[1] |= (halves & kHighHalf) != 0 ? own : 0;
  bits_[lane] = bits;
  origin_ = origin;
}

void Marks::copy(u64 lanes, const Marks& from, const isa::Instruction& reader) {
  const Origin origin = from.origin_.readBy(reader);
  if (from.detailed_) {
    alignas(64) u32 row[kMaxLanes];
    from.expand(row);
    return assign(lanes, row, origin);
  }
  clear(lanes);
  for (const unsigned half : {kLowHalf, kHighHalf}) mark(from.lanes(half) & lanes, half, origin);
}

}  // namespace gcnkit::emu::checks
