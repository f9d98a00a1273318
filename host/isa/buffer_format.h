#pragma once

#include "isa/buffer_components.h"
#include "isa/instruction.h"
#include "target/target.h"

// The formats of typed buffers.
namespace gcnkit::isa {

BufferFormat formatOfResource(Generation generation, u32 code);
BufferFormat formatOfInstruction(Generation generation, const Instruction& instruction);

}  // namespace gcnkit::isa
