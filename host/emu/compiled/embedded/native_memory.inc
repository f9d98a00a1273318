#pragma once

#include "emu/compiled/embedded/native.inc"

// Short cuts for the commonest accesses. Whatever they are not sure of goes to the interpreter's step.
namespace gcnkit::compiled {

using Chunk = u32 __attribute__((ext_vector_type(16), aligned(4)));
inline constexpr unsigned kChunks = kWaveSize / 16;
inline constexpr Chunk kLaneInChunk = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

inline Chunk* chunksOf(const void* lanes) { return static_cast<Chunk*>(const_cast<void*>(lanes)); }

inline u16 lanesOf(auto tests) {
  using Bits = bool __attribute__((ext_vector_type(16)));
  return bitCast<u16>(__builtin_convertvector(tests != 0, Bits));
}

inline bool isZero(Chunk chunk) { return lanesOf(chunk) == 0; }

struct AccessSite {
  u64 first, size, lastAddress, stride;

  bool holds(u64 address, u64 bytes) const {
    return address - first < size && bytes <= size - (address - first);
  }
};

// A dword for each active lane, from anywhere in the allocation that the site last reached. Without AVX-512
// the interpreter's way is as fast.
[[gnu::noinline]] inline bool gather(Wave* wave, unsigned siteIndex, Mask lanes, u64 base, const u32* low,
                                     const u32* high, u32* data) {
#ifdef __AVX512F__
  using Signed = int __attribute__((vector_size(64)));
  const AccessSite& site = (&fieldOf<AccessSite>(wave, kSitesOffset))[siteIndex];
  if (site.size - 4 >= 1U << 31) return false;
  const u64 start = site.first - base;
  const u64 active = lanes.low | u64{lanes.high} << 32;
  Chunk offsets[kChunks];
  u64 outside = 0;
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
    offsets[chunk] = chunksOf(low)[chunk] - static_cast<u32>(start);
    const Chunk carry = bitCast<Chunk>(chunksOf(low)[chunk] < static_cast<u32>(start)) & 1;
    const Chunk given = high != nullptr ? chunksOf(high)[chunk] : Chunk{};
    outside |= u64{lanesOf((offsets[chunk] > static_cast<u32>(site.size - 4)) |
                           (given != carry + static_cast<u32>(start >> 32)))}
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

// A dword for each lane, one after another, in the allocation that the site last reached. `high` is null if
// the offsets have 32 bits. A load of any other pattern may be gathered.
template <bool kStores>
inline bool moveContiguous(Wave* wave, unsigned siteIndex, Mask lanes, u64 base, const u32* low,
                           const u32* high, u32* data) {
  constexpr u32 kSpan = 4 * kWaveSize;
  constexpr u64 kPage = 4096;
  Chunk differences = 0;
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
    differences |= chunksOf(low)[chunk] ^ (low[0] + 4 * (kLaneInChunk + 16 * chunk));
    if (high != nullptr) differences |= chunksOf(high)[chunk] ^ high[0];
  }
  const u64 address = base + low[0] + (high != nullptr ? u64{high[0]} << 32 : 0);
  AccessSite& site = (&fieldOf<AccessSite>(wave, kSitesOffset))[siteIndex];
  if (!isZero(differences) || !isFull(lanes) || low[0] > -kSpan || !site.holds(address, kSpan) ||
      (kStores && fieldOf<bool>(wave, kWatchedOffset))) [[unlikely]]
    return !kStores && !isZero(differences) && gather(wave, siteIndex, lanes, base, low, high, data);

  // In a grid-stride loop the other waves touch the memory next to this, so they should run before this one
  // goes on.
  const u64 stride = address - site.lastAddress;
  if (stride == site.stride && stride >= kPage) fieldOf<u8>(wave, kStateOffset) = kYielded;
  site.lastAddress = address;
  site.stride = stride;
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
    Chunk* const place = reinterpret_cast<Chunk*>(address) + chunk;
    __builtin_prefetch(reinterpret_cast<char*>(place) + 2 * stride);
    if constexpr (kStores) {
      __builtin_memcpy(reinterpret_cast<char*>(place), chunksOf(data) + chunk, sizeof(Chunk));
    } else {
      __builtin_memcpy(chunksOf(data) + chunk, reinterpret_cast<char*>(place), sizeof(Chunk));
    }
  }
  return true;
}

// A loop that loads tiles mostly moves every lane's address on by the same distance.
template <unsigned kBytes>
[[gnu::noinline]] void prefetchNextTile(Wave* wave, unsigned siteIndex, u64 base, const u32* low,
                                        const u32* high) {
  AccessSite& site = (&fieldOf<AccessSite>(wave, kSitesOffset))[siteIndex];
  base += high != nullptr ? u64{high[0]} << 32 : 0;
  const u64 stride = base + low[0] - site.lastAddress;
  site.lastAddress += stride;
#pragma unroll
  for (unsigned lane = 0; lane < kWaveSize; lane += 64 / kBytes)
    __builtin_prefetch(reinterpret_cast<char*>(base + stride + low[lane]));
}

// How the lanes of one address register lie in LDS. Tiled kernels read at many offsets from it.
struct LdsLanes {
  enum Pattern { Other, SameInChunk, SameChunks } pattern = Other;
  u32 step = 0;                 // from lane to lane, if the chunks are the same and it is constant
  i64 room = 0;                 // after the highest address
  const char* places[kChunks];  // of the first lane of each chunk

  LdsLanes(Wave* wave, const u32* addresses) {
    Chunk inChunk = 0, ofChunks = 0;
    step = addresses[1] - addresses[0];
    u32 highest = 0;
#pragma unroll
    for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
      const u32 first = addresses[16 * chunk];
      inChunk |= chunksOf(addresses)[chunk] ^ first;
      ofChunks |= chunksOf(addresses)[chunk] ^ (addresses[0] + kLaneInChunk * step);
      places[chunk] = fieldOf<const char*>(wave, kLdsOffset) + first;
      highest = first > highest ? first : highest;
    }
    pattern = isZero(inChunk) ? SameInChunk : isZero(ofChunks) ? SameChunks : Other;
    room = fieldOf<i64>(wave, kLdsOffset + sizeof(void*)) - highest - 15 * i64{step};
  }
};

using StagedRow = u32[kWaveSize];

// The step loads into registers that the loop has yet to read, so they are put back.
[[gnu::noinline]] inline void stageByStep(StagedRow* to, Wave* wave, const Step* step, u32* registers,
                                          unsigned count) {
  alignas(64) StagedRow saved[4];
  for (unsigned row = 0; row < count; ++row)
    __builtin_memcpy(saved[row], registers + row * kRow, sizeof(StagedRow));
  step->run(wave, step);
  for (unsigned row = 0; row < count; ++row) {
    __builtin_memcpy(to[row], registers + row * kRow, sizeof(StagedRow));
    __builtin_memcpy(registers + row * kRow, saved[row], sizeof(StagedRow));
  }
}

template <unsigned kDwords>
using Runs = u32 __attribute__((ext_vector_type(16 * kDwords)));

// Every chunk reads the same 16 runs of dwords, which follow each other.
template <unsigned kDwords, unsigned kAt = 0>
inline void stageInterleaved(StagedRow* to, Runs<kDwords> all) {
  if constexpr (kAt < kDwords) {
    constexpr unsigned k = kDwords;
    const Chunk row =
        __builtin_shufflevector(all, all, kAt, kAt + k, kAt + 2 * k, kAt + 3 * k, kAt + 4 * k, kAt + 5 * k,
                                kAt + 6 * k, kAt + 7 * k, kAt + 8 * k, kAt + 9 * k, kAt + 10 * k,
                                kAt + 11 * k, kAt + 12 * k, kAt + 13 * k, kAt + 14 * k, kAt + 15 * k);
#pragma unroll
    for (unsigned chunk = 0; chunk < kChunks; ++chunk) chunksOf(to[kAt])[chunk] = row;
    stageInterleaved<kDwords, kAt + 1>(to, all);
  }
}

struct StagedLoad {
  u32 immediate;
  u32 row;  // among the staged ones
  u32 step;
  u32 registers;
};

// Makes all of a loop's loads of one width from one address register, before the loop. Lanes that are not
// active may get anything.
template <unsigned kDwords>
[[gnu::noinline]] void stage(StagedRow* staged, Wave* wave, const u32* addresses, const StagedLoad* loads,
                             unsigned count, u32 highestImmediate) {
  fieldOf<bool>(wave, kReadLdsOffset) = true;
  const LdsLanes lanes(wave, addresses);
  const bool fits = i64{highestImmediate} + 4 * kDwords <= lanes.room;
  const StagedLoad* const end = loads + count;
  if (fits && lanes.pattern == LdsLanes::SameInChunk) {
#pragma nounroll
    for (const StagedLoad* load = loads; load != end; ++load) {
      const StagedLoad at = *load;
#pragma unroll
      for (unsigned part = 0; part < kDwords * kChunks; ++part) {
        u32 value;
        __builtin_memcpy(&value, lanes.places[part / kDwords] + at.immediate + part % kDwords * 4,
                         sizeof value);
        chunksOf(staged + at.row + part % kDwords)[part / kDwords] = value;
      }
    }
  } else if (fits && lanes.pattern == LdsLanes::SameChunks && lanes.step == 4 * kDwords) {
#pragma nounroll
    for (; loads != end; ++loads) {
      Runs<kDwords> all;
      __builtin_memcpy(&all, lanes.places[0] + loads->immediate, sizeof(Chunk) * kDwords);
      stageInterleaved<kDwords>(staged + loads->row, all);
    }
  } else {
    for (; loads != end; ++loads)
      stageByStep(staged + loads->row, wave, steps + loads->step, fileOf(wave) + loads->registers, kDwords);
  }
}

}  // namespace gcnkit::compiled
