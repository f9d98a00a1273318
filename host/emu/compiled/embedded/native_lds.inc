#pragma once

#include "emu/compiled/embedded/native_chunks.inc"

// Short cuts for the ways in which tiled kernels use LDS. All else goes to the interpreter's steps.
namespace gcnkit::compiled {

inline char* ldsOf(Wave* wave) { return fieldOf<char*>(wave, kLdsOffset); }
inline u64 ldsBytesOf(Wave* wave) { return fieldOf<u64>(wave, kLdsOffset + sizeof(void*)); }

struct InLds {
  u16 offsets;
  u32 immediate;
};

template <bool kStores, unsigned kBytes>
[[gnu::noinline]] void moveForGang(Wave* leader, Access access, InLds at, const Step* const* step) {
  for (Wave* const wave : Gang{leader}) {
    const u32* addresses = fileOf(wave) + at.offsets;
    const u64 first = u64{addresses[0]} + at.immediate;
    if (!isZero(strayingFrom(addresses, kBytes)) || access.lanesOf(wave) != kAllLanes ||
        first + kBytes * kWaveSize > ldsBytesOf(wave) || isWatched(wave))
      return run(wave, step);  // for the rest of the gang too
    fieldOf<bool>(wave, kReadLdsOffset) = !kStores;
    moveInOrder<kStores, kBytes>(ldsOf(wave) + first, access.dataOf(wave));
  }
}

using StagedRow = u32[kWaveSize];

struct StagedLoad {
  u32 immediate;
  u32 row;  // among the staged ones
  u32 call;
  u32 registers;
};

struct StagedLoads {
  const StagedLoad *first, *last;
  u32 highestImmediate;

  const StagedLoad* begin() const { return first; }
  const StagedLoad* end() const { return last; }
};

inline void copyRow(u32* to, const u32* from) { __builtin_memcpy(to, from, sizeof(u32) * kWaveSize); }

// The step loads into registers that the loop has yet to read, so they are put back.
[[gnu::noinline]] inline void stageByStep(StagedRow* staged, Wave* wave, StagedLoad load, unsigned dwords,
                                          Calls calls) {
  u32* const registers = fileOf(wave) + load.registers;
  alignas(64) StagedRow saved[4];
  for (unsigned row = 0; row < dwords; ++row) copyRow(saved[row], registers + row * kRow);
  runAlone(wave, calls[load.call]);
  for (unsigned row = 0; row < dwords; ++row) {
    copyRow(staged[load.row + row], registers + row * kRow);
    copyRow(registers + row * kRow, saved[row]);
  }
}

// Calls fill(chunk, place, values) for each load and chunk. `place` is the address in the chunk's first lane.
// With kAlike it is called for one chunk, and the rest copy that.
template <unsigned kDwords, bool kAlike = false>
inline void stageChunks(StagedRow* staged, const char* lds, const u32* addresses, const StagedLoads& loads,
                        auto fill) {
  const char* places[kChunks];
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) places[chunk] = lds + addresses[16 * chunk];
#pragma nounroll
  for (const StagedLoad load : loads) {
    Chunk values[kDwords];
#pragma unroll
    for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
      if (!kAlike || chunk == 0) fill(chunk, places[chunk] + load.immediate, values);
#pragma unroll
      for (unsigned dword = 0; dword < kDwords; ++dword)
        chunksOf(staged[load.row + dword])[chunk] = values[dword];
    }
  }
}

inline Chunk everyLane(const char* place) {
  u32 value;
  __builtin_memcpy(&value, place, sizeof value);
  return value;
}

// The dwords of 16 lanes that follow each other.
template <unsigned kDwords, unsigned kAt = 0>
inline void deal(const char* place, Chunk* values) {
  if constexpr (kAt < kDwords) {
    constexpr unsigned k = kDwords;
    u32 __attribute__((ext_vector_type(16 * k))) all;
    __builtin_memcpy(&all, place, sizeof(Chunk) * k);
    values[kAt] =
        __builtin_shufflevector(all, all, kAt, kAt + k, kAt + 2 * k, kAt + 3 * k, kAt + 4 * k, kAt + 5 * k,
                                kAt + 6 * k, kAt + 7 * k, kAt + 8 * k, kAt + 9 * k, kAt + 10 * k,
                                kAt + 11 * k, kAt + 12 * k, kAt + 13 * k, kAt + 14 * k, kAt + 15 * k);
    deal<kDwords, kAt + 1>(place, values);
  }
}

// Makes all of a loop's loads of one width from one address register, before the loop. Lanes that are not
// active may get anything.
template <unsigned kDwords>
[[gnu::noinline]] void stage(StagedRow* staged, Wave* wave, const u32* addresses, const StagedLoads& loads,
                             Calls calls) {
  constexpr u32 kBytes = 4 * kDwords;
  fieldOf<bool>(wave, kReadLdsOffset) = true;
  const char* const lds = ldsOf(wave);
  const i64 highest = i64(ldsBytesOf(wave)) - loads.highestImmediate - kBytes;
  Chunk distances[kChunks];  // from the chunk's first lane
  Chunk farthest = 0, unordered = 0, unlike = 0, outside = 0, notHalves = 0, odd = 0;
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
    const Chunk own = chunksOf(addresses)[chunk];
    distances[chunk] = own - addresses[16 * chunk];
    farthest = __builtin_elementwise_max(farthest, distances[chunk]);
    odd |= distances[chunk] & 3;
    unordered |= distances[chunk] ^ kLaneInChunk * kBytes;
    unlike |= own ^ chunksOf(addresses)[0];
    notHalves |= own ^ __builtin_shufflevector(own, own, 0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 8, 8, 8, 8, 8, 8);
    outside = __builtin_elementwise_max(outside, own);
  }

  const auto each = [](auto action) {
#pragma unroll
    for (unsigned dword = 0; dword < kDwords; ++dword) action(dword);
  };
  const auto inOrder = [](unsigned, const char* place, Chunk* values) { deal<kDwords>(place, values); };
  if (highest < 0 || lanesOf(outside > static_cast<u32>(highest)) != 0) [[unlikely]] {
    // The steps look only at the active lanes.
  } else if (isZero(farthest)) {
    return stageChunks<kDwords>(staged, lds, addresses, loads,
                                [&](unsigned, const char* place, Chunk* values) {
                                  each([&](unsigned dword) { values[dword] = everyLane(place + 4 * dword); });
                                });
  } else if (isZero(unordered)) {
    return kDwords > 1 && isZero(unlike) ? stageChunks<kDwords, true>(staged, lds, addresses, loads, inOrder)
                                         : stageChunks<kDwords>(staged, lds, addresses, loads, inOrder);
  } else if (isZero(notHalves)) {
    return stageChunks<kDwords>(
        staged, lds, addresses, loads, [&](unsigned chunk, const char* place, Chunk* values) {
          const char* const second = place + static_cast<i32>(distances[chunk][8]);
          each([&](unsigned dword) {
            values[dword] = kLaneInChunk < 8 ? everyLane(place + 4 * dword) : everyLane(second + 4 * dword);
          });
        });
#ifdef __AVX512F__
  } else if (isZero(odd) && lanesOf(farthest > 128 - kBytes) == 0) {
    // Each chunk picks from two vectors, for which LDS is padded.
    using Signed = int __attribute__((vector_size(64)));
    return stageChunks<kDwords>(
        staged, lds, addresses, loads, [&](unsigned chunk, const char* place, Chunk* values) {
          each([&](unsigned dword) {
            values[dword] = bitCast<Chunk>(__builtin_ia32_vpermi2vard512(
                bitCast<Signed>(chunksOf(place)[0]), bitCast<Signed>(distances[chunk] / 4 + dword),
                bitCast<Signed>(chunksOf(place)[1])));
          });
        });
#endif
  }
  for (const StagedLoad load : loads) stageByStep(staged, wave, load, kDwords, calls);
}

}  // namespace gcnkit::compiled
