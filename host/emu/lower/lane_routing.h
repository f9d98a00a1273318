#pragma once

#include "emu/lowering.h"
#include "isa/parts.h"

// Two things can change where a vector instruction's operands are: DPP and GPR indexing.
namespace gcnkit::emu {

struct RoutedSource {
  LaneArgument value;
  Slot mask;  // the lanes that the instruction then writes
};
// Moves the first source between lanes, as the instruction's DPP modifiers say.
RoutedSource applyDpp(Lowering& lowering, LaneArgument source, unsigned dwords);

// While MODE's GPR_IDX_EN is set, M0 offsets the VGPR operands that it selects.
enum class IndexedOperand { Source0, Source1, Source2, Destination };
isa::RegisterIndex registerIndexOf(const Lowering& lowering, IndexedOperand which);
LaneArgument readIndexed(Lowering& lowering, const isa::Operand& operand, IndexedOperand which);
void writeIndexed(Lowering& lowering, const isa::Operand& operand, Slot rows, Slot mask);

void emitReadLane(Lowering& lowering, Slot result, Slot source, Scalar lane);
void emitReadFirstLane(Lowering& lowering, Slot result, Slot source);

}  // namespace gcnkit::emu
