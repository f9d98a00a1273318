#pragma once

#include "emu/lowering.h"
#include "isa/memory_access.h"

namespace gcnkit::emu {

void lowerScalarMemory(Lowering& lowering, const isa::MemoryAccess& access);
void lowerBufferMemory(Lowering& lowering, const isa::MemoryAccess& access);
void lowerFlatMemory(Lowering& lowering, const isa::MemoryAccess& access);

}  // namespace gcnkit::emu
