#include "emu/access/transpose.h"

#include <utility>

#include "emu/lanes.h"

namespace gcnkit::emu {
namespace {

// Each kGroup lanes read a matrix of kGroup columns, a row after another, kElements elements each. Then each
// lane gets one column.
template <unsigned kBits, unsigned kElements, unsigned kGroup>
struct Transposition {
  static constexpr unsigned kRows = kBits * kElements / 32;
  using Pair = u32 __attribute__((ext_vector_type(2 * kChunkLanes)));

  static constexpr unsigned firstBit(unsigned lane) { return lane % kElements * kBits; }

  // Where element n of a lane's result was read, among four rows of a chunk.
  static constexpr unsigned source(unsigned lane, unsigned n, unsigned bit) {
    const unsigned sourceLane = lane / kGroup * kGroup + (n * kGroup + lane % kGroup) / kElements;
    return (firstBit(lane) + bit) / 32 * kChunkLanes + sourceLane;
  }

  template <unsigned kN, std::size_t... kLanes>
  static void moveElement(Chunk* to, Pair low, Pair high, std::index_sequence<kLanes...>) {
    constexpr Chunk kShifts = {firstBit(kLanes) % 32 ...};
    Chunk element = __builtin_shufflevector(low, high, source(kLanes, kN, 0)...) >> kShifts;
    if constexpr (32 % kBits != 0)
      element |= __builtin_shufflevector(low, high, source(kLanes, kN, kBits - 1)...) << 1U << (31 - kShifts);
    element &= (1U << kBits) - 1;
    constexpr unsigned kAt = kN * kBits;
    to[kAt / 32] |= element << kAt % 32;
    if constexpr (kAt % 32 + kBits > 32) to[kAt / 32 + 1] |= element >> (32 - kAt % 32);
  }

  template <std::size_t... kNs>
  static void moveChunk(Chunk* to, const Chunk* from, std::index_sequence<kNs...>) {
    Pair pairs[2];
    std::memcpy(pairs, from, sizeof pairs);
    (moveElement<kNs>(to, pairs[0], pairs[1], std::make_index_sequence<kChunkLanes>()), ...);
  }

  // A wave64 that reads with only 32 lanes gets the second half of each column in its upper lanes.
  template <unsigned kLanesRead, bool kSpreads>
  [[gnu::flatten]] static void run(u32* to, const u32* from) {
    constexpr unsigned kResultRows = kSpreads ? kRows / 2 : kRows;
#pragma clang loop unroll(disable)
    for (unsigned first = 0; first < kLanesRead; first += kChunkLanes) {
      Chunk read[4] = {};
      Chunk result[kRows] = {};
      for (unsigned row = 0; row < kRows; ++row) read[row] = loadChunk(from + row * kRow + first);
      moveChunk(result, read, std::make_index_sequence<kElements>());
      for (unsigned row = 0; row < kRows; ++row)
        storeChunk(to + row % kResultRows * kRow + row / kResultRows * kLanesRead + first, result[row]);
    }
  }
};

template <unsigned kBits>
Transposer forGlobal(unsigned waveSize) {
  using Eights = Transposition<kBits, 8, 8>;
  if (waveSize == 64) return Eights::template run<32, true>;
  return Eights::template run<32, false>;
}

}  // namespace

Transposer transposerFor(const isa::MemoryAccess& access, unsigned waveSize) {
  if (access.space == isa::Space::Global)
    return access.elementBits == 8 ? forGlobal<8>(waveSize) : forGlobal<16>(waveSize);
  switch (access.elementBits) {
    case 4: return Transposition<4, 16, 16>::run<64, false>;
    case 6: return Transposition<6, 16, 16>::run<64, false>;
    case 8: return Transposition<8, 8, 16>::run<64, false>;
    default: return Transposition<16, 4, 16>::run<64, false>;
  }
}

}  // namespace gcnkit::emu
