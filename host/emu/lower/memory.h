#pragma once

#include "emu/operations.h"
#include "isa/memory_access.h"

namespace gcnkit::emu {

// A transfer of the access's kind and width, for these rows.
Transfer makeTransfer(Lowering& lowering, const isa::MemoryAccess& access, Slot data);
// The same for the access's own operands. Steps before or after it may be needed for its data: the first are
// emitted at once, and the others by finishTransfer().
Transfer beginTransfer(Lowering& lowering, const isa::MemoryAccess& access);
void finishTransfer(Lowering& lowering, const isa::MemoryAccess& access, const Transfer& transfer);
// The end of a d16 load. With SRAM ECC a load writes whole registers, so the other half becomes zero.
void emitHalfLoad(Lowering& lowering, Slot result, Slot loaded, isa::Half half);

// The operand must be there.
Slot rowsOf(Lowering& lowering, const isa::Operand* operand);
Scalar scalarOrZero(Lowering& lowering, const isa::Operand* operand);
// The rows of the address, or a copy of them if the result would overwrite them before a later step's turn.
Slot lastingAddress(Lowering& lowering, const isa::MemoryAccess& access);
// A temporary row that holds each lane's number times the stride.
Slot laneOffsets(Lowering& lowering, unsigned stride);

void lowerScalarMemory(Lowering& lowering, const isa::MemoryAccess& access);
void lowerBufferMemory(Lowering& lowering, const isa::MemoryAccess& access);
void lowerFlatMemory(Lowering& lowering, const isa::MemoryAccess& access);
void lowerLdsMemory(Lowering& lowering, const isa::MemoryAccess& access);

}  // namespace gcnkit::emu
