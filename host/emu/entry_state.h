#pragma once

#include "emu/entry_layout.h"
#include "emu/wave.h"
#include "object/kernel.h"

namespace gcnkit::emu {

class Dispatch;

u64 firstAddressOf(const Kernel& kernel);
u32 entryModeOf(const KernelDescriptor& descriptor);
EntryLayout entryLayoutOf(const Dispatch& dispatch);

// Gives a wave the registers that its kernel's descriptor asks for. Its group, index, LDS and scratch are
// set.
void setEntryState(Wave& wave);

}  // namespace gcnkit::emu
