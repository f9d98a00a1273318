#pragma once

#include "emu/wave.h"

namespace gcnkit::emu {

// What a card leaves in registers, LDS and scratch is not zero, so neither is ours. As a float this is a NaN.
inline constexpr u32 kJunk = 0x7fdead7f;

// Gives a wave the registers that its kernel's descriptor asks for. Its group, index, LDS and scratch are
// set.
void setEntryState(Wave& wave);

}  // namespace gcnkit::emu
