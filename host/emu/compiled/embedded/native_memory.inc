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
struct Origin {
  u64 base;
  u32 highest = ~0U;
};

// Each kind of address names the row `low`, gives a wave's Origin, and says whether two waves differ in that.
struct FromBase {
  static constexpr bool kHasHigh = false;
  u16 low;
  u16 base;
  i64 immediate;

  Origin origin(const u32* s) const { return {(s[base] | u64{s[base + 1]} << 32) + immediate}; }
  u64 differences(const u32* s, const u32* other) const { return origin(s).base ^ origin(other).base; }
};

// The next row has the high dwords.
struct ByPointer {
  static constexpr bool kHasHigh = true;
  u16 low;
  i64 immediate;

  Origin origin(const u32*) const { return {static_cast<u64>(immediate)}; }
  u64 differences(const u32*, const u32*) const { return 0; }
};

template <class Addresses>
inline u64 firstAddress(Addresses at, const u32* s) {
  return at.origin(s).base + s[at.low] + (Addresses::kHasHigh ? u64{s[at.low + kRow]} << 32 : 0);
}

// A loop mostly moves every lane's address on by the same distance, which is too far for the CPU's own
// prefetcher. Returns that distance.
inline u64 advance(AccessSite& site, u64 address) {
  const u64 stride = address - site.lastAddress;
  site.lastAddress = address;
  // One step back among steps forward is a new group, which will go on as the last did.
  const u64 expected = static_cast<i64>(stride & ~site.stride) < 0 ? site.stride : stride;
  site.stride = stride;
  return expected;
}

inline constexpr u64 kStridesAhead = 2;

inline void prefetch(const char* place, unsigned bytes) {
#pragma unroll
  for (unsigned offset = 0; offset < bytes; offset += 64) __builtin_prefetch(place + offset);
}

// The lanes of the waves before `end` are all active, and follow each other in memory.
template <bool kStores, unsigned kBytes, class Addresses>
[[gnu::noinline]] bool moveTogether(Wave* first, Wave* end, Access access, Addresses at) {
  constexpr u32 kSpan = kBytes * kWaveSize;
  const u32* const leading = fileOf(first);
  const Chunk high = Addresses::kHasHigh ? leading[at.low + kRow] : 0;
  Chunk expected = leading[at.low] + kBytes * kLaneInChunk;
  Chunk straying = 0;
  u64 unlike = 0;
  u64 bytes = 0;
  Wave* wave = first;
  do {
    const u32* const s = fileOf(wave);
#pragma unroll
    for (unsigned chunk = 0; chunk < kChunks; ++chunk, expected += 16 * kBytes) {
      straying |= chunksOf(s + at.low)[chunk] ^ expected;
      if (Addresses::kHasHigh) straying |= chunksOf(s + at.low + kRow)[chunk] ^ high;
    }
    unlike |= (access.lanesOf(wave) ^ kAllLanes) | at.differences(s, leading);
    bytes += kSpan;
  } while ((wave = nextOf(wave)) != end);

  AccessSite& site = siteOf(first, access.site);
  const u64 address = firstAddress(at, leading);
  if (!isZero(straying) || unlike != 0 || leading[at.low] + bytes - kBytes > at.origin(leading).highest ||
      !site.holds(address, bytes))
    return false;
  const u64 ahead = kStridesAhead * advance(site, address);
  char* place = reinterpret_cast<char*>(address);
  wave = first;
  do {
    prefetch(place + ahead, kSpan);
    moveInOrder<kStores, kBytes>(place, access.dataOf(wave));
    place += kSpan;
  } while ((wave = nextOf(wave)) != end);
  return true;
}

// A dword for each active lane, from anywhere. Without AVX-512 the interpreter's way is as fast.
template <class Addresses>
inline bool gather(Wave* wave, Access access, Addresses at) {
#ifdef __AVX512F__
  typedef int Signed __attribute__((vector_size(64)));
  const AccessSite& site = siteOf(wave, access.site);
  if (site.size - 4 >= 1U << 31) return false;
  const u32* const s = fileOf(wave);
  const Origin origin = at.origin(s);
  const u64 start = site.first - origin.base;
  const u64 active = access.lanesOf(wave);
  Chunk offsets[kChunks];
  u64 outside = 0;
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
    const Chunk low = chunksOf(s + at.low)[chunk];
    const Chunk high = Addresses::kHasHigh ? chunksOf(s + at.low + kRow)[chunk] : Chunk{};
    const Chunk carry = bitCast<Chunk>(low < static_cast<u32>(start)) & 1;
    offsets[chunk] = low - static_cast<u32>(start);
    outside |= u64{lanesOf((offsets[chunk] > static_cast<u32>(site.size - 4)) | (low > origin.highest) |
                           (high != carry + static_cast<u32>(start >> 32)))}
               << 16 * chunk;
  }
  if ((outside & active) != 0) return false;
  const char* const memory = reinterpret_cast<const char*>(site.first);
  Chunk* const data = chunksOf(access.dataOf(wave));
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
    const u16 lanes = active >> 16 * chunk;
    const u32 first = offsets[chunk][0];
    const bool isRowOfTile = (lanes & ~lanesOf(offsets[chunk] ^ (first + 4 * kLaneInChunk))) == 0xffff;
    data[chunk] = isRowOfTile
                      ? *chunksOf(memory + first)
                      : bitCast<Chunk>(__builtin_ia32_gathersiv16si(
                            bitCast<Signed>(data[chunk]), memory, bitCast<Signed>(offsets[chunk]), lanes, 1));
  }
  return true;
#else
  return false;
#endif
}

// Wide loads are mostly those of tiles, whose rows are whole lines.
template <unsigned kBytes, class Addresses>
inline void prefetchNextTile(Wave* wave, Access access, Addresses at) {
  const u32* const low = fileOf(wave) + at.low;
  const u64 first = firstAddress(at, fileOf(wave));
  const u64 next = first + advance(siteOf(wave, access.site), first) - low[0];
#pragma unroll
  for (unsigned lane = 0; lane < kWaveSize; lane += 64 / kBytes)
    __builtin_prefetch(reinterpret_cast<char*>(next + low[lane]));
}

template <bool kStores, unsigned kBytes, class Addresses>
[[gnu::noinline]] void moveForGang(Wave* leader, Access access, Addresses at, const Step* const* step) {
  const auto mayBeInOrder = [&](Wave* wave) {
    return fileOf(wave)[at.low + kWaveSize - 1] - fileOf(wave)[at.low] == (kWaveSize - 1) * kBytes;
  };
  if (kStores && isWatched(leader)) return run(leader, step);
  if (mayBeInOrder(leader) && moveTogether<kStores, kBytes>(leader, nullptr, access, at)) return;
  for (Wave* const wave : Gang{leader}) {
    if (mayBeInOrder(wave) && moveTogether<kStores, kBytes>(wave, nextOf(wave), access, at)) continue;
    if constexpr (!kStores && kBytes > 4) prefetchNextTile<kBytes>(wave, access, at);
    if constexpr (!kStores && kBytes == 4) {
      if (gather(wave, access, at)) continue;
    }
    runAlone(wave, step);
  }
}

}  // namespace gcnkit::compiled
