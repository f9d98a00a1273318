#pragma once

#include <vector>

#include "isa/instruction.h"
#include "target/target.h"

namespace gcnkit {

// One instance of each opcode in LLVM's tables that its disassembler and its assembler both accept for the
// target. A mnemonic has an opcode for each encoding and addressing mode.
std::vector<isa::Instruction> sampleInstructions(const Target& target, unsigned waveSize);

}  // namespace gcnkit
