#pragma once

#include "emu/compiled/embedded/native.inc"

// Rows as host vectors, for the short cuts.
namespace gcnkit::compiled {

// Only a typedef can lower the alignment.
typedef u32 Chunk __attribute__((ext_vector_type(16), aligned(1), may_alias));
// Loops read these, because a memcpy makes clang forget that their lanes are independent.
typedef u32 Dword __attribute__((aligned(1), may_alias));
typedef u16 Word __attribute__((aligned(1), may_alias));
inline constexpr unsigned kChunks = kWaveSize / 16;
inline constexpr Chunk kLaneInChunk = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

inline Chunk* chunksOf(const void* lanes) { return static_cast<Chunk*>(const_cast<void*>(lanes)); }

inline u16 lanesOf(auto tests) {
  using Bits = bool __attribute__((ext_vector_type(16)));
  return bitCast<u16>(__builtin_convertvector(tests != 0, Bits));
}

inline bool isZero(Chunk chunk) { return lanesOf(chunk) == 0; }

// Zero if each lane of the row is `step` more than the one before.
inline Chunk strayingFrom(const u32* row, u32 step) {
  Chunk differences = 0;
#pragma unroll
  for (unsigned chunk = 0; chunk < kChunks; ++chunk)
    differences |= (chunksOf(row)[chunk] - step * (kLaneInChunk + 16 * chunk)) ^ row[0];
  return differences;
}

// One register's part of a lane's bytes, where the lanes follow each other from `place` on.
template <unsigned kBytes>
struct Part {
  char* bytes;

  operator u32() const {
    return kBytes == 1   ? static_cast<u8>(*bytes)
           : kBytes == 2 ? *reinterpret_cast<Word*>(bytes)
                         : *reinterpret_cast<Dword*>(bytes);
  }
  void operator=(u32 value) const {
    if constexpr (kBytes == 1) *bytes = value;
    if constexpr (kBytes == 2) *reinterpret_cast<Word*>(bytes) = value;
    if constexpr (kBytes >= 4) *reinterpret_cast<Dword*>(bytes) = value;
  }
};

template <unsigned kBytes>
inline Part<kBytes> partOf(char* place, Index lane, unsigned dword) {
  return {place + lane * kBytes + 4 * dword};
}

template <bool kStores, unsigned kBytes>
inline void moveInOrder(char* place, u32* rows) {
#pragma clang loop vectorize(assume_safety) vectorize_width(kHostLanes) \
    interleave_count(kWaveSize / kHostLanes)
  for (Index lane = 0; lane < kWaveSize; ++lane) {
#pragma unroll
    for (unsigned dword = 0; 4 * dword < kBytes; ++dword) {
      if constexpr (kStores) partOf<kBytes>(place, lane, dword) = rows[dword * kRow + lane];
      if constexpr (!kStores) rows[dword * kRow + lane] = partOf<kBytes>(place, lane, dword);
    }
  }
}

// An instruction's operands other than its addresses.
struct Access {
  u16 data;  // these two are slots
  u16 mask;
  u16 site;

  u32* dataOf(Wave* wave) const { return fileOf(wave) + data; }
  u64 lanesOf(Wave* wave) const {
    return fileOf(wave)[mask] | (kWaveSize == 64 ? u64{fileOf(wave)[mask + 1]} << 32 : 0);
  }
};
inline constexpr u64 kAllLanes = ~u64{0} >> (64 - kWaveSize);

// While the search for an endless loop watches a wave, which is then alone, only steps may store.
inline bool isWatched(Wave* wave) { return fieldOf<bool>(wave, kWatchedOffset); }

// Each lane gets the one that is numbered, counting from 1, or else zero.
template <int... kFrom>
inline void shuffle(u32* to, const u32* from) {
  typedef u32 Row __attribute__((ext_vector_type(kWaveSize), aligned(64), may_alias));
  *reinterpret_cast<Row*>(to) = __builtin_shufflevector(*reinterpret_cast<const Row*>(from), Row{},
                                                        (kFrom == 0 ? kWaveSize : kFrom - 1)...);
}

}  // namespace gcnkit::compiled
