#pragma once

#include "emu/compiled/embedded/native_memory.inc"

// A gang's lanes as one long row. See native/stream.h.
namespace gcnkit::compiled {

// A register in the gang's first, second and last lanes.
using Samples = u32[3];
using SampleScalars = u32[kTemporaryRows];

struct SampleFlags {
  u32 bits = 0;

  void set(Index sample, bool flag) { bits |= u32{flag} << sample; }
  u32 half(unsigned which) const { return which == 0 ? bits : 0; }
};

template <unsigned kAccesses>
struct Stream {
  struct Place {
    char* bytes;  // of the next wave's first lane
    u64 ahead;
    u32 width;
    bool stores;
  };
  Place places[kAccesses];
  u64 lanes = 0;
  bool sound = true;

  // Whether all lanes are active, these scalars are the same in every wave, and these rows rise evenly.
  template <u16... kInputs>
  bool start(Wave* leader) {
    constexpr u16 kSlots[] = {kInputs...};
    const u32* const first = fileOf(leader);
    const auto stepOf = [&](u16 slot) { return slot >= kTemporaryRows ? first[slot + 1] - first[slot] : 0; };
    Chunk expected[] = {first[kInputs] + stepOf(kInputs) * kLaneInChunk...};
    Chunk straying = 0;
    u64 unlike = isWatched(leader);
    for (Wave* const wave : Gang{leader}) {
      const u32* const s = fileOf(wave);
      unlike |= Access{.mask = kExec}.lanesOf(wave) ^ kAllLanes;
#pragma unroll
      for (unsigned input = 0; input < sizeof...(kInputs); ++input) {
        const u16 slot = kSlots[input];
        if (slot < kTemporaryRows) unlike |= s[slot] ^ first[slot];
#pragma unroll
        for (unsigned chunk = 0; slot >= kTemporaryRows && chunk < kChunks; ++chunk) {
          straying |= chunksOf(s + slot)[chunk] ^ expected[input];
          expected[input] += 16 * stepOf(slot);
        }
      }
      lanes += kWaveSize;
    }
    return unlike == 0 && isZero(straying);
  }

  void sample(Samples& to, const u32* row) {
    to[0] = row[0];
    to[1] = row[1];
    to[2] = row[0] + (row[1] - row[0]) * static_cast<u32>(lanes - 1);
    expectEven(to);
  }

  // The lanes lie on a line that passes neither 2^31 nor 2^32.
  void expectEven(const Samples& of) {
    sound &= (i64{of[2]} - of[0] == (i64{of[1]} - of[0]) * static_cast<i64>(lanes - 1)) &
             (static_cast<i32>(of[0] ^ of[2]) >= 0);
  }

  template <unsigned kAccess, bool kStores, unsigned kBytes>
  void place(Wave* leader, unsigned siteIndex, auto addresses, const u32* s, const u32* low,
             const u32* high) {
    const Origin origin = addresses.origin(s);
    const u64 address = origin.base + low[0] + (high != nullptr ? u64{high[0]} << 32 : 0);
    AccessSite& site = siteOf(leader, siteIndex);
    sound &= (low[1] - low[0] == kBytes) & (low[2] <= origin.highest) &
             (high == nullptr || high[0] == high[1]) & site.holds(address, lanes * kBytes);
    places[kAccess] = {reinterpret_cast<char*>(address),
                       sound ? kStridesAhead * compiled::advance(site, address) : 0, kBytes, kStores};
  }

  // No lane may store where another has an access. Nor may a wide load follow a store to its bytes: clang
  // joins it to an earlier load of their other dwords.
  bool isSound() const {
    bool apart = true;
#pragma unroll
    for (unsigned index = 0; index < kAccesses; ++index) {
#pragma unroll
      for (unsigned earlier = 0; earlier < index; ++earlier) {
        const Place &one = places[index], &other = places[earlier];
        const u64 distance = reinterpret_cast<u64>(one.bytes) - reinterpret_cast<u64>(other.bytes);
        const bool inPlace = distance == 0 && one.width == other.width && (one.stores || one.width <= 4);
        apart &= !(one.stores || other.stores) || inPlace ||
                 (distance >= lanes * other.width && -distance >= lanes * one.width);
      }
    }
    return sound && apart;
  }

  void advance() {
#pragma unroll
    for (Place& place : places) {
      prefetch(place.bytes + place.ahead, place.width * kWaveSize);
      place.bytes += place.width * kWaveSize;
    }
  }
};

}  // namespace gcnkit::compiled
