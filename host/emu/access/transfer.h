#pragma once

#include "emu/lanes.h"
#include "isa/memory_access.h"
#include "target/target.h"

// Every kind of vector memory instruction works out its lanes' addresses, and leaves the rest to a Transfer.
namespace gcnkit::emu {

// Lane l is at base + offsets[l].
struct LaneAddresses {
  u64 base;
  const u32* offsets;
  u64 lanes;
};

alignas(64) inline constexpr u32 kZeroOffsets[kMaxLanes] = {};

// All but Scattered have every lane of the wave.
enum class Pattern : u8 { Scattered, Contiguous, Uniform };

// The lowest and highest offsets in use.
struct Extent {
  u32 lowest;
  u32 highest;
  Pattern pattern;
};
Extent extentOf(const Wave& wave, const u32* offsets, u64 lanes, unsigned bytes);

struct Transfer;
// Loads, stores or updates at host addresses that are known to be good.
using Mover = void (*)(Wave&, const Transfer&, const LaneAddresses&, Pattern);
Mover plainMover(isa::Direction direction, unsigned bytes, bool signExtend = false);
Mover atomicMover(isa::AtomicOperation operation, unsigned bytes);

struct Transfer {
  const isa::Instruction* instruction;
  Mover mover;
  Slot data;               // the rows that are loaded or stored, or an atomic's data
  Slot second = 0;         // an atomic's other data
  Slot returned = 0;       // where an atomic puts the old values, or 0
  Slot mask = isa::kExec;  // the lanes that take part
  u8 bytes;                // of each lane
  u8 site;
  isa::Direction direction;
  isa::Flushing globalFlushing;
  isa::Flushing ldsFlushing;

  // Each of these checks every lane's address, and stops the launch or moves the data. The offsets may lie in
  // the rows that are loaded.
  void toGlobal(Wave& wave, const LaneAddresses& addresses) const;
  void toGlobal(Wave& wave, const LaneAddresses& addresses, Extent extent) const;
  // Each lane has a 64-bit address, in two rows. A flat one may lie in the aperture of LDS or scratch.
  void toWide(Wave& wave, const u32* addresses, i64 immediate) const;
  void toFlat(Wave& wave, const u32* addresses, i64 immediate, Generation generation) const;
  // In these two the immediate is added in 32 bits. `base` is the host address of lane 0's private offset 0.
  void toLds(Wave& wave, const u32* offsets, u32 immediate, u64 lanes) const;
  void toScratch(Wave& wave, u64 base, const u32* offsets, u32 immediate, u64 lanes) const;

  // The caller has checked the addresses.
  void move(Wave& wave, const LaneAddresses& addresses, Pattern pattern) const {
    if (wave.watched && direction == isa::Direction::Store) [[unlikely]]
      return storeWatched(wave, addresses, pattern);
    mover(wave, *this, addresses, pattern);
  }

  // A load or store of the same rows, with another width.
  Transfer withBytes(unsigned width) const {
    Transfer other = *this;
    other.bytes = width;
    other.mover = plainMover(direction, width);
    return other;
  }

 private:
  void storeWatched(Wave& wave, const LaneAddresses& addresses, Pattern pattern) const;
};

// In whole chunks, since a CPU stalls on reading one that was stored in two parts.
[[gnu::always_inline]] inline void copyRow(void* to, const void* from, std::size_t lanes) {
  const auto copy = [=](unsigned chunk) {
    storeChunk(static_cast<std::byte*>(to) + chunk * sizeof(Chunk),
               loadChunk(static_cast<const std::byte*>(from) + chunk * sizeof(Chunk)));
  };
  copy(0);
  copy(1);
  if (lanes != kMaxLanes) return;
  copy(2);
  copy(3);
}

// to[l] = from[l] + addend
inline void addToLanes(const Wave& wave, u32* to, const u32* from, u32 addend) {
  const unsigned size = wave.size;
  for (unsigned first = 0; first < size; first += kChunkLanes)
    storeChunk(to + first, loadChunk(from + first) + addend);
}

}  // namespace gcnkit::emu
