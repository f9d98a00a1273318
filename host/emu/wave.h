#pragma once

#include <cstddef>
#include <cstring>
#include <span>

#include "isa/instruction.h"

namespace gcnkit::emu {

struct Block;
class Workgroup;
namespace checks {
struct WaveChecks;
}

inline constexpr unsigned kMaxLanes = 64;

// The index of a dword in Wave::file. Scalars take one slot, and a row holds one register's lanes.
using Slot = u16;
inline constexpr Slot kRow = kMaxLanes;

inline constexpr Slot kZeroSlot = isa::kScalarRegisters;  // 16 zeros
inline constexpr Slot kAllLanesSlot = kZeroSlot + 16;
inline constexpr Slot kDiscardSlot = kAllLanesSlot + 2;  // 16 that nothing reads
inline constexpr Slot kTemporaryScalars = kDiscardSlot + 16;
inline constexpr Slot kTemporaryRows = 3 * kRow;
inline constexpr Slot kPartialRows = kTemporaryRows + 96 * kRow;  // a result on its way to some lanes only
inline constexpr Slot kVgprRows = kPartialRows + 32 * kRow;
inline constexpr Slot kAgprRows = kVgprRows + 256 * kRow;
inline constexpr unsigned kSlots = kAgprRows + 256 * kRow;

// Bits of the MODE register.
inline constexpr u32 kModeDx10Clamp = 1U << 8;
inline constexpr u32 kModeIeee = 1U << 9;
inline constexpr u32 kModeFp16Overflow = 1U << 23;
inline constexpr u32 kModeGprIndex = 1U << 27;

// What one memory instruction did last time, which is nearly always a guide to the next.
struct AccessSite {
  u64 first = 0;  // of the allocation
  u64 size = 0;
  u64 lastAddress = 0;  // of a contiguous access
  u64 stride = 0;       // from the one before that
};
inline constexpr unsigned kAccessSites = 16;

enum class WaveState : u8 { Running, Yielded, AtBarrier, Ended };

// All the state of a wave. It stops only between blocks, and resumes at `next`.
struct Wave {
  const Block* next;
  Wave* nextInGang;  // the waves of a gang take each step together; null outside a turn
  i64 fuel;          // instructions left before the scheduler gets its turn
  u64 allLanes;      // a bit for each lane of the wave size
  u64 partialLanes;  // that the result in kPartialRows is for
  unsigned size;
  WaveState state;
  bool watched;         // the search for an endless loop needs `changedMemory`
  bool changedMemory;   // set by stores while watched
  bool readLds;         // since its last barrier or store to LDS
  bool observesGlobal;  // the checks want to hear of each access to global memory
  u32 mode;             // the MODE register; code is lowered for its value
  unsigned indexInGroup;
  u64 executed;  // instructions, up to the last turn
  Workgroup* group;
  checks::WaveChecks* checks;  // null if only bounds are checked, and nothing observes the launch
  std::span<std::byte> lds;
  std::span<std::byte> scratch;  // swizzled: dword d of lane l is at (d * size + l) * 4
  AccessSite sites[kAccessSites];
  alignas(64) u32 file[kSlots];

  u64 read64(Slot slot) const {
    u64 value = 0;
    std::memcpy(&value, file + slot, sizeof value);
    return value;
  }
  void write64(Slot slot, u64 value) { std::memcpy(file + slot, &value, sizeof value); }

  // A lane mask takes one register in wave32 and two in wave64.
  u64 mask(Slot slot) const { return size == 32 ? file[slot] : read64(slot); }
  void writeMask(Slot slot, u64 lanes) {
    if (size == 32) {
      file[slot] = static_cast<u32>(lanes);
    } else {
      write64(slot, lanes);
    }
  }
  u64 exec() const { return mask(isa::kExec); }
};

// Visits a wave, and those that follow it in its gang.
template <class Visit>
[[gnu::always_inline]] inline void forGang(Wave& leader, Visit visit) {
  Wave* wave = &leader;
#pragma clang loop unroll(disable)
  do {
    visit(*wave);
  } while ((wave = wave->nextInGang) != nullptr);
}

// A register or a constant, read without a branch: the unused one of the two is zero.
struct Scalar {
  u64 constant = 0;
  Slot slot = kZeroSlot;

  u32 read32(const Wave& wave) const { return wave.file[slot] | static_cast<u32>(constant); }
  u64 read64(const Wave& wave) const { return wave.read64(slot) | constant; }
};

template <class Function>
void forEachLane(u64 lanes, Function function) {
  for (; lanes != 0; lanes &= lanes - 1) function(static_cast<unsigned>(__builtin_ctzll(lanes)));
}

}  // namespace gcnkit::emu
