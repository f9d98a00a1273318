#pragma once

#include "emu/compiled/embedded/native_chunks.inc"

// Short cuts for the commonest accesses to global memory. Each returns false, and has done nothing, unless
// the access lies in the allocation that its site last reached. The interpreter's step then makes it.
namespace gcnkit::compiled {

struct AccessSite {
  u64 first, size, lastAddress, stride;

  bool holds(u64 address, u64 bytes) const {
    return address - first < size && bytes <= size - (address - first);
  }
};

inline AccessSite& siteOf(Wave* wave, unsigned index) {
  return (&fieldOf<AccessSite>(wave, kSitesOffset))[index];
}

// Lane l is at base + low[l], and may be no further than `highest` from the base.
struct Offsets {
  u64 base;
  const u32* low;
  u32 highest = ~0U;

  static constexpr const u32* high() { return nullptr; }
};

// Each lane has a high dword too.
struct Pointers {
  u64 base;
  const u32* low;
  static constexpr u32 highest = ~0U;

  const u32* high() const { return low + kRow; }
};

template <class Addresses>
inline constexpr bool kHasHigh = __is_same(Addresses, Pointers);

template <class Addresses>
inline u64 firstOf(Addresses addresses) {
  return addresses.base + addresses.low[0] + (kHasHigh<Addresses> ? u64{addresses.high()[0]} << 32 : 0);
}

// A loop mostly moves every lane's address on by the same distance, which is too far for the CPU's own
// prefetcher. Returns that distance.
inline u64 advance(AccessSite& site, u64 address) {
  const u64 stride = address - site.lastAddress;
  site.lastAddress = address;
  return stride;
}

// A dword for each active lane, from anywhere. Without AVX-512 the interpreter's way is as fast.
template <class Addresses>
inline bool gather(const AccessSite& site, Mask lanes, u32* data, Addresses from) {
#ifdef __AVX512F__
  using Signed = int __attribute__((vector_size(64)));
  if (site.size - 4 >= 1U << 31) return false;
  const u64 start = site.first - from.base;
  const u64 active = lanes.low | u64{lanes.high} << 32;
  Chunk offsets[kChunks];
  u64 outside = 0;
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
    const Chunk low = chunksOf(from.low)[chunk];
    const Chunk high = kHasHigh<Addresses> ? chunksOf(from.high())[chunk] : Chunk{};
    const Chunk carry = bitCast<Chunk>(low < static_cast<u32>(start)) & 1;
    offsets[chunk] = low - static_cast<u32>(start);
    outside |= u64{lanesOf((offsets[chunk] > static_cast<u32>(site.size - 4)) | (low > from.highest) |
                           (high != carry + static_cast<u32>(start >> 32)))}
               << 16 * chunk;
  }
  if ((outside & active) != 0) return false;
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
    chunksOf(data)[chunk] = bitCast<Chunk>(__builtin_ia32_gathersiv16si(
        bitCast<Signed>(chunksOf(data)[chunk]), reinterpret_cast<const void*>(site.first),
        bitCast<Signed>(offsets[chunk]), active >> 16 * chunk, 1));
  }
  return true;
#else
  return false;
#endif
}

template <unsigned kBytes, class Addresses>
inline bool loadScattered(AccessSite& site, Mask lanes, u32* data, Addresses from) {
  if constexpr (kBytes == 4) return gather(site, lanes, data, from);
  // Wide loads are mostly those of tiles, whose rows are whole lines.
  const u64 first = firstOf(from);
  const u64 next = first + advance(site, first) - from.low[0];
#pragma unroll
  for (unsigned lane = 0; lane < kWaveSize; lane += 64 / kBytes)
    __builtin_prefetch(reinterpret_cast<char*>(next + from.low[lane]));
  return false;
}

template <bool kStores, unsigned kBytes, class Addresses>
inline bool moveGlobal(Wave* wave, Mask lanes, u32* data, unsigned siteIndex, Addresses at) {
  constexpr u32 kSpan = kBytes * kWaveSize;
  AccessSite& site = siteOf(wave, siteIndex);
  Chunk differences = strayingFrom(at.low, kBytes);
  if constexpr (kHasHigh<Addresses>) differences |= strayingFrom(at.high(), 0);
  if (!isZero(differences) || !isFull(lanes)) {
    if constexpr (!kStores && kBytes >= 4) return loadScattered<kBytes>(site, lanes, data, at);
    return false;
  }
  const u64 address = firstOf(at);
  if (u64{at.low[0]} + kSpan - kBytes > at.highest || !site.holds(address, kSpan)) [[unlikely]]
    return false;

  char* const place = reinterpret_cast<char*>(address);
  const u64 stride = advance(site, address);
#pragma unroll
  for (unsigned offset = 0; offset < kSpan; offset += 64) __builtin_prefetch(place + 2 * stride + offset);
  moveInOrder<kStores, kBytes>(place, data);
  return true;
}

// The operands of the two kinds of instruction, as slots.
struct FromBase {
  u16 offsets;
  u16 base;
  i64 immediate;

  template <bool kStores, unsigned kBytes>
  bool move(Wave* wave, Mask lanes, u32* data, unsigned site) const {
    const u32* s = fileOf(wave);
    return moveGlobal<kStores, kBytes>(wave, lanes, data, site,
                                       Offsets{(s[base] | u64{s[base + 1]} << 32) + immediate, s + offsets});
  }
};

struct ByPointer {
  u16 addresses;
  i64 immediate;

  template <bool kStores, unsigned kBytes>
  bool move(Wave* wave, Mask lanes, u32* data, unsigned site) const {
    return moveGlobal<kStores, kBytes>(wave, lanes, data, site,
                                       Pointers{static_cast<u64>(immediate), fileOf(wave) + addresses});
  }
};

}  // namespace gcnkit::compiled
