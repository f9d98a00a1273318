#pragma once

#include <algorithm>
#include <bit>

#include "emu/access/transfer.h"

namespace gcnkit::emu::checks {

// Where one instruction's lanes are in LDS.
struct LdsPlaces {
  const u32* offsets;
  u64 lanes;
  u32 immediate;
  u32 first;  // the lowest byte
  u32 end;
  u8 bytes;  // of each lane
  Pattern pattern;

  static u32 immediateOf(const Wave& wave, const LaneAddresses& addresses) {
    return addresses.base - reinterpret_cast<u64>(wave.lds.data());
  }
  static LdsPlaces of(const Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                      Extent extent) {
    const u32 immediate = immediateOf(wave, addresses);
    return {addresses.offsets,
            addresses.lanes,
            immediate,
            extent.lowest + immediate,
            extent.highest + immediate + transfer.bytes,
            transfer.bytes,
            extent.pattern};
  }

  bool isUniform() const { return end - first == bytes; }
  u32 address(unsigned lane) const {
    if (pattern == Pattern::Scattered) return offsets[lane] + immediate;
    return first + (pattern == Pattern::Contiguous ? lane * bytes : 0);
  }
};

// LDS in up to 64 equal parts, so that one word can say roughly where something is.
class Zones {
 public:
  explicit Zones(u32 ldsBytes) : shift_(std::bit_width(std::max(ldsBytes, 4096U) - 1) - 6) {}

  u32 bytes() const { return 1U << shift_; }
  u64 of(const LdsPlaces& places) const { return of(places.first, places.end); }
  // Those that lie wholly within the bytes.
  u64 within(u32 first, u32 end) const {
    const u32 start = (first + bytes() - 1) & -bytes();
    return start < (end & -bytes()) ? of(start, end & -bytes()) : 0;
  }
  u64 of(u32 first, u32 end) const {
    return (u64{2} << ((end - 1) >> shift_)) - (u64{1} << (first >> shift_));
  }

 private:
  unsigned shift_;
};

}  // namespace gcnkit::emu::checks
