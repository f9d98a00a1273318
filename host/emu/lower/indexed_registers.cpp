#include "emu/lower/lane_routing.h"

namespace gcnkit::emu {

LaneArgument readIndexed(Lowering& lowering, const isa::Operand&, IndexedOperand) {
  lowering.refuse("GPR indexing is not modelled");
}

void writeIndexed(Lowering& lowering, const isa::Operand&, Slot, Slot) {
  lowering.refuse("GPR indexing is not modelled");
}

}  // namespace gcnkit::emu
