#pragma once

#include "emu/wave.h"
#include "isa/memory_access.h"

namespace gcnkit::emu {

// Ends a transposed load: `from` holds what each lane read, and `to` gets the instruction's result.
using Transposer = void (*)(u32* to, const u32* from);
Transposer transposerFor(const isa::MemoryAccess& access, unsigned waveSize);

}  // namespace gcnkit::emu
