#pragma once

#include "emu/wave.h"

// Rows of lanes as host vectors. The compiler maps a chunk to whatever the CPU has.
namespace gcnkit::emu {

inline constexpr unsigned kChunkLanes = 16;
// Loops over a chunk are vectorised this wide. Any wider, and clang packs their conditions into bytes and
// back.
#ifdef __AVX512F__
inline constexpr unsigned kHostLanes = 16;
#else
inline constexpr unsigned kHostLanes = 8;
#endif
using Chunk = u32 __attribute__((ext_vector_type(kChunkLanes)));
using ChunkTest = i32 __attribute__((ext_vector_type(kChunkLanes)));  // each lane is 0 or -1

inline constexpr Chunk kLaneInChunk = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
inline constexpr Chunk kLaneBit = {0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                                   0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};

inline Chunk loadChunk(const void* from) {
  Chunk chunk;
  std::memcpy(&chunk, from, sizeof chunk);
  return chunk;
}

inline void storeChunk(void* to, Chunk chunk) { std::memcpy(to, &chunk, sizeof chunk); }

// Between the bits of a lane mask, from lane `first` on, and one test a lane.
inline ChunkTest testsOf(u64 lanes, unsigned first) {
  return (kLaneBit & static_cast<u32>(lanes >> first)) == kLaneBit;
}

inline u64 lanesOf(ChunkTest tests, unsigned first) {
  using Bits = bool __attribute__((ext_vector_type(kChunkLanes)));
  return u64{bitCast<u16>(__builtin_convertvector(tests < 0, Bits))} << first;
}

// The lanes of a row whose values pass `test`, a function from Chunk to ChunkTest.
template <class Test>
u64 lanesWhere(const Wave& wave, const u32* row, Test test) {
  u64 lanes = 0;
  for (unsigned first = 0; first < wave.size; first += kChunkLanes) {
    lanes |= lanesOf(test(loadChunk(row + first)), first);
  }
  return lanes;
}

// `chosen` where the test holds, and elsewhere what a register's chunk has now.
inline Chunk blend(ChunkTest tests, Chunk chosen, const u32* old) {
  // Volatile keeps clang from making a masked store of it, which AMD's CPUs run slowly.
  const Chunk kept = *reinterpret_cast<const volatile Chunk*>(old);
  return tests ? chosen : kept;
}

// Copies some lanes of `count` rows, and leaves the others.
inline void mergeRows(const Wave& wave, u32* to, const u32* from, unsigned count, u64 lanes) {
  const unsigned size = wave.size;
  for (unsigned row = 0; row < count; ++row, to += kRow, from += kRow) {
    for (unsigned first = 0; first < size; first += kChunkLanes) {
      storeChunk(to + first, blend(testsOf(lanes, first), loadChunk(from + first), to + first));
    }
  }
}

}  // namespace gcnkit::emu
