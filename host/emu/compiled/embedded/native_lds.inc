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

// Whether each chunk has one address, the same distance past that of the chunk before, with this much room.
inline bool areBroadcasts(Wave* wave, const u32* addresses, u64 bytes) {
  const u32 step = addresses[16] - addresses[0];
  Chunk differences = 0;
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk)
    differences |= chunksOf(addresses)[chunk] ^ (addresses[0] + chunk * step);
  return isZero(differences) && addresses[0] + (kChunks - 1) * u64{step} + bytes <= ldsBytesOf(wave);
}

// A loop reads such addresses straight from LDS.
struct Broadcasts {
  const char* first;
  u64 step;

  Broadcasts(Wave* wave, const u32* addresses)
      : first(ldsOf(wave) + addresses[0]), step(addresses[16] - addresses[0]) {
    fieldOf<bool>(wave, kReadLdsOffset) = true;
  }
  u32 at(Index lane, u32 offset) const {
    return *reinterpret_cast<const Dword*>(first + lane / 16 * step + offset);
  }
};

using StagedRow = u32[kWaveSize];

struct StagedLoad {
  u32 immediate;
  u32 row;  // among the staged ones
  u32 call;
  u32 registers;
};

// The loads from one address register.
struct StagedRun {
  const StagedLoad* loads;
  u16 count;
  u16 addresses;
  u32 highestImmediate;

  const StagedLoad* begin() const { return loads; }
  const StagedLoad* end() const { return loads + count; }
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

// The dword at each offset, or the one kDword further on.
template <unsigned kDword, u32 kEnd, u32... kOffsets>
inline Chunk pick(const char* place) {
  constexpr bool kIsSpread = kEnd > 512 || ((kOffsets % 4 != 0) || ...);
  if constexpr (kIsSpread || kEnd <= 16) {
    return Chunk{reinterpret_cast<const Dword*>(place + kOffsets)[kDword]...};
  } else {
    // LDS is padded for the rest of the last vector.
    u32 __attribute__((ext_vector_type((kEnd + 63) / 64 * 16))) all;
    __builtin_memcpy(&all, place, (kEnd + 63) / 64 * 64);
    return __builtin_shufflevector(all, all, (kOffsets / 4 + kDword)...);
  }
}

template <u32... kValues>
constexpr u32 largest() {
  u32 most = 0;
  ((most = kValues > most ? kValues : most), ...);
  return most;
}

// Makes a loop's loads of one width before the loop, quickly if each chunk's addresses have these offsets.
// With kAlike all chunks have the same ones, and so mostly do the waves of a gang: `stagedFrom` has for each
// run one more than the address whose data is there already. Lanes that are not active may get anything.
template <unsigned kDwords, bool kAlike, u32... kOffsets>
[[gnu::noinline]] void stage(StagedRow* staged, Wave* wave, const StagedRun* runs, u32* stagedFrom,
                             unsigned count, Calls calls) {
  constexpr u32 kEnd = largest<kOffsets...>() + 4 * kDwords;
  constexpr u32 kFirst = (u32[]){kOffsets...}[0];
  constexpr unsigned kDistinct = kAlike ? 1 : kChunks;
  fieldOf<bool>(wave, kReadLdsOffset) = true;
  const char* const lds = ldsOf(wave);
  const u64 ldsBytes = ldsBytesOf(wave);
#pragma nounroll
  for (const StagedRun* run = runs; run != runs + count; ++run, ++stagedFrom) {
    const u32* const addresses = fileOf(wave) + run->addresses;
    u32 lowest[kDistinct];
    Chunk straying = 0;
    bool fits = true;
#pragma unroll
    for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
      const u32 low = lowest[chunk % kDistinct] = addresses[16 * (chunk % kDistinct)] - kFirst;
      straying |= chunksOf(addresses)[chunk] ^ (low + Chunk{kOffsets...});
      fits &= u64{low} + run->highestImmediate + kEnd <= ldsBytes;
    }
    if (!isZero(straying) || !fits) [[unlikely]] {
      *stagedFrom = 0;
      for (const StagedLoad load : *run) stageByStep(staged, wave, load, kDwords, calls);
      continue;
    }
    if (kAlike && *stagedFrom == lowest[0] + 1) continue;
    *stagedFrom = lowest[0] + 1;
#pragma nounroll
    for (const StagedLoad load : *run) {
      Chunk values[4];
#pragma unroll
      for (unsigned chunk = 0; chunk < kChunks; ++chunk) {
        if (chunk < kDistinct) {
          const char* const place = lds + lowest[chunk] + load.immediate;
          values[0] = pick<0, kEnd, kOffsets...>(place);
          if constexpr (kDwords > 1) values[1] = pick<1, kEnd, kOffsets...>(place);
          if constexpr (kDwords > 2) values[2] = pick<2, kEnd, kOffsets...>(place);
          if constexpr (kDwords > 3) values[3] = pick<3, kEnd, kOffsets...>(place);
        }
#pragma unroll
        for (unsigned dword = 0; dword < kDwords; ++dword)
          chunksOf(staged[load.row + dword])[chunk] = values[dword];
      }
    }
  }
}

}  // namespace gcnkit::compiled
