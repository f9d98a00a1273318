#pragma once

#include "emu/access/transfer.h"

// What the memory instructions tell the checks and the observers, if Wave::checks is set. Each is called once
// the addresses are known to be good, and before the data moves.
namespace gcnkit::emu::checks {

// Only while Wave::observesGlobal is set, which keeps the usual access free.
void onGlobal(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses);
// This one also moves the data, since it must see what is loaded. The extent is that of the offsets.
void moveLds(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent);
// The addresses start at 0 in a work-item's scratch, and their base is added in 32 bits.
void onScratch(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent);
// The load may run past the end of its allocation.
void onScalarLoad(Wave& wave, const isa::Instruction& instruction, Slot result, u64 address, unsigned bytes,
                  const AccessSite& allocation);
// The address is what is left of it.
void onMisalignedScalar(const Wave& wave, const isa::Instruction& instruction, u64 address);
// When a store or an atomic has had to look its allocation up.
void onNewWrite(Wave& wave, const Transfer& transfer, u64 address);
// On gfx8, before a flat access with a lane in LDS.
void onFlatLds(const Wave& wave, const Transfer& transfer);
// Before a buffer instruction uses these four words.
void onResource(Wave& wave, const isa::Instruction& instruction, const u32* words);

}  // namespace gcnkit::emu::checks
