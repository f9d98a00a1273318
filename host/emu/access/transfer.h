#pragma once

#include "emu/lowering.h"
#include "isa/memory_access.h"

// Every kind of vector memory instruction works out LaneAddresses, and leaves the rest to a Transfer.
namespace gcnkit::emu {

// Lane l is at base + offsets[l].
struct LaneAddresses {
  u64 base;
  const u32* offsets;
  u64 lanes;
};

// Moves data between rows and addresses that are known to be good.
using Mover = void (*)(const Wave& wave, u32* rows, const LaneAddresses& addresses, bool contiguous);

struct Transfer {
  const isa::Instruction* instruction;
  Mover mover;
  Slot data;
  u8 bytes;  // of each lane
  u8 site;
  bool writes;

  // Checks each lane's address against the allocation table, and moves the data.
  void toGlobal(Wave& wave, const LaneAddresses& addresses) const;
  // The caller has checked the addresses.
  void move(Wave& wave, const LaneAddresses& addresses, bool contiguous) const;
};

Transfer makeTransfer(Lowering& lowering, const isa::MemoryAccess& access, Slot data);

// The lowest and highest offsets in use. They are contiguous if all lanes follow each other with no gap.
struct Extent {
  u32 lowest;
  u32 highest;
  bool contiguous;
};
Extent extentOf(const Wave& wave, const LaneAddresses& addresses, unsigned bytes);

}  // namespace gcnkit::emu
