#pragma once

#include <vector>

#include "isa/instruction.h"
#include "target/target.h"

namespace gcnkit {

// Instances of one opcode, which differ in an immediate.
using Form = std::vector<isa::Instruction>;

// Each opcode in LLVM's tables that its disassembler and its assembler both accept for the
// target. A mnemonic has an opcode for each encoding and addressing mode.
std::vector<Form> sampleInstructions(const Target& target, unsigned waveSize);

}  // namespace gcnkit
