#include "emu/access/transfer.h"

// Loads and stores. A register holds one dword of each lane, so wider ones are transposed, eight lanes at a
// time.
namespace gcnkit::emu {
namespace {

constexpr unsigned kOctet = 8;
template <class Element, unsigned kCount>
using Vector = Element __attribute__((ext_vector_type(kCount)));
using Octet = Vector<u32, kOctet>;

template <class T>
T read(const void* from) {
  T value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void write(void* to, T value) {
  __builtin_memcpy(to, &value, sizeof value);
}

// Transposes the low halves as one 4 x 4 matrix, and the high halves as another.
[[gnu::always_inline]] inline void transposeHalves(Octet (&rows)[4]) {
  Octet pairs[4];
  for (unsigned row = 0; row < 4; row += 2) {
    pairs[row] = __builtin_shufflevector(rows[row], rows[row + 1], 0, 8, 1, 9, 4, 12, 5, 13);
    pairs[row + 1] = __builtin_shufflevector(rows[row], rows[row + 1], 2, 10, 3, 11, 6, 14, 7, 15);
  }
  for (unsigned row = 0; row < 2; ++row) {
    rows[2 * row] = __builtin_shufflevector(pairs[row], pairs[row + 2], 0, 1, 8, 9, 4, 5, 12, 13);
    rows[2 * row + 1] = __builtin_shufflevector(pairs[row], pairs[row + 2], 2, 3, 10, 11, 6, 7, 14, 15);
  }
}

// kCount elements in memory, each with a row of its own. `place(l)` is the address of lane l of the octet.
template <class Element, unsigned kCount>
struct Load {
  static constexpr bool kLoads = true;
  static constexpr unsigned kRows = kCount;
  static constexpr unsigned kBytes = sizeof(Element) * kCount;

  static u32 element(const std::byte* place, unsigned row) {
    return static_cast<u32>(
        read<Element>(place + row * sizeof(Element)));  // NOLINT(bugprone-signed-char-misuse)
  }

  static void lane(u32* rows, const std::byte* place) {
    for (unsigned row = 0; row < kCount; ++row) rows[row * kRow] = element(place, row);
  }

  [[gnu::always_inline]] static void octet(u32* rows, auto place) {
    Octet values[kCount];
    if constexpr (kCount == 4) {
      for (unsigned lane = 0; lane < 4; ++lane) {
        values[lane] = __builtin_shufflevector(read<Vector<u32, 4>>(place(lane)),
                                               read<Vector<u32, 4>>(place(lane + 4)), 0, 1, 2, 3, 4, 5, 6, 7);
      }
      transposeHalves(values);
    } else if constexpr (kCount == 2) {
      // In this order, no dword has to cross from one half of a vector to the other.
      const auto pairs = [&](unsigned first) {
        return bitCast<Octet>(Vector<u64, 4>{read<u64>(place(first)), read<u64>(place(first + 1)),
                                             read<u64>(place(first + 4)), read<u64>(place(first + 5))});
      };
      values[0] = __builtin_shufflevector(pairs(0), pairs(2), 0, 2, 8, 10, 4, 6, 12, 14);
      values[1] = __builtin_shufflevector(pairs(0), pairs(2), 1, 3, 9, 11, 5, 7, 13, 15);
    } else {
      for (unsigned lane = 0; lane < kOctet; ++lane) {
        for (unsigned row = 0; row < kCount; ++row) values[row][lane] = element(place(lane), row);
      }
    }
    for (unsigned row = 0; row < kCount; ++row) write(rows + row * kRow, values[row]);
  }

  static void uniform(u32* rows, const std::byte* place, unsigned size) {
    for (unsigned row = 0; row < kCount; ++row) {
      const Chunk value = element(place, row);
      for (unsigned first = 0; first < size; first += kChunkLanes)
        storeChunk(rows + row * kRow + first, value);
    }
  }
};

// Of lanes that share an address, the highest is stored last.
template <class Element, unsigned kCount>
struct Store {
  static constexpr bool kLoads = false;
  static constexpr unsigned kRows = kCount;
  static constexpr unsigned kBytes = sizeof(Element) * kCount;

  static void lane(const u32* rows, std::byte* place) {
    for (unsigned row = 0; row < kCount; ++row)
      write(place + row * sizeof(Element), static_cast<Element>(rows[row * kRow]));
  }

  [[gnu::always_inline]] static void octet(const u32* rows, auto place) {
    Octet values[kCount];
    for (unsigned row = 0; row < kCount; ++row) values[row] = read<Octet>(rows + row * kRow);
    if constexpr (kCount == 4) {
      transposeHalves(values);
      for (unsigned lane = 0; lane < 4; ++lane) write(place(lane), Vector<u32, 4>(values[lane].lo));
      for (unsigned lane = 0; lane < 4; ++lane) write(place(lane + 4), Vector<u32, 4>(values[lane].hi));
    } else {
      for (unsigned lane = 0; lane < kOctet; ++lane) {
        for (unsigned row = 0; row < kCount; ++row)
          write(place(lane) + row * sizeof(Element), static_cast<Element>(values[row][lane]));
      }
    }
  }

  static void uniform(const u32* rows, std::byte* place, unsigned size) { lane(rows + size - 1, place); }
};

bool areEqual(Chunk a, Chunk b) { return __builtin_reduce_or(a ^ b) == 0; }

// Tiled kernels often read one address with a whole chunk of lanes, or the same addresses with every chunk.
template <class Move>
void moveScattered(u32* rows, u64 base, const u32* offsets, std::size_t size) {
  const auto place = [=](std::size_t lane) { return reinterpret_cast<std::byte*>(base + offsets[lane]); };
  const Chunk leading = loadChunk(offsets);
#pragma clang loop vectorize(disable) unroll(disable)
  for (std::size_t first = 0; first < size; first += kChunkLanes) {
    const u32 start = offsets[first];
    if (start == offsets[first + kChunkLanes - 1] && areEqual(loadChunk(offsets + first), start)) {
      Move::uniform(rows + first, place(first), kChunkLanes);
    } else if (Move::kLoads && first != 0 && start == leading[0] &&
               areEqual(loadChunk(offsets + first), leading)) {
      for (unsigned row = 0; row < Move::kRows; ++row)
        storeChunk(rows + row * kRow + first, loadChunk(rows + row * kRow));
    } else {
      Move::octet(rows + first, [=](std::size_t lane) { return place(first + lane); });
      Move::octet(rows + first + kOctet, [=](std::size_t lane) { return place(first + kOctet + lane); });
    }
  }
}

template <class Move>
void moveLanes(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Pattern pattern) {
  const auto place = [base = addresses.base, offsets = addresses.offsets](std::size_t lane) {
    return reinterpret_cast<std::byte*>(base + offsets[lane]);
  };
  u32* rows = wave.file + transfer.data;
  const std::size_t size = wave.size;
  if (pattern == Pattern::Contiguous && Move::kBytes == sizeof(u32)) {
    Move::kLoads ? copyRow(rows, place(0), size) : copyRow(place(0), rows, size);
  } else if (pattern == Pattern::Contiguous) {
    std::byte* start = place(0);
#pragma clang loop vectorize(disable) unroll_count(4)
    for (std::size_t first = 0; first < size; first += kOctet)
      Move::octet(rows + first, [=](std::size_t lane) { return start + (first + lane) * Move::kBytes; });
  } else if (pattern == Pattern::Uniform) {
    Move::uniform(rows, place(0), size);
  } else if (addresses.lanes == wave.allLanes) {
    moveScattered<Move>(rows, addresses.base, addresses.offsets, size);
  } else {
    forEachLane(addresses.lanes, [=](unsigned lane) { Move::lane(rows + lane, place(lane)); });
  }
}

template <class Element, unsigned kCount = 1>
Mover loadOrStore(isa::Direction direction) {
  return direction == isa::Direction::Load ? moveLanes<Load<Element, kCount>>
                                           : moveLanes<Store<Element, kCount>>;
}

}  // namespace

Mover plainMover(isa::Direction direction, unsigned bytes, bool signExtend) {
  switch (bytes) {
    case 1: return signExtend ? moveLanes<Load<i8, 1>> : loadOrStore<u8>(direction);
    case 2: return signExtend ? moveLanes<Load<i16, 1>> : loadOrStore<u16>(direction);
    case 4: return loadOrStore<u32>(direction);
    case 8: return loadOrStore<u32, 2>(direction);
    case 12: return loadOrStore<u32, 3>(direction);
    default: return loadOrStore<u32, 4>(direction);
  }
}

}  // namespace gcnkit::emu
