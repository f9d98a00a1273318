#pragma once

#include "emu/step.h"

namespace gcnkit::emu {

// A 64-bit sum is two instructions with a carry between them, and most pointers are made so. If the block
// ends with such a pair, whose steps start at `first` and `second`, they become one step.
void joinCarryPair(Block& block, std::size_t first, std::size_t second);

}  // namespace gcnkit::emu
