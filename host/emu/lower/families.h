#pragma once

#include "emu/lowering.h"

namespace gcnkit::emu {

enum class BlockState { Open, Ended };

// Appends the steps of an instruction, or throws Refusal.
BlockState lowerInstruction(const Setting& setting, const isa::Instruction& instruction, Block& block);

void endWithGoto(Lowering& lowering, u64 address);

// Each lowers the instructions of one family, and returns false for any other.
bool lowerControl(Lowering& lowering);
bool lowerSpecialRegisters(Lowering& lowering);
bool lowerCrossLane(Lowering& lowering);
bool lowerMatrix(Lowering& lowering);
bool lowerMemory(Lowering& lowering);
bool lowerAlu(Lowering& lowering);

}  // namespace gcnkit::emu
