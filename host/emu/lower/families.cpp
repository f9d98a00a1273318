#include "emu/lower/families.h"

#include <algorithm>

namespace gcnkit::emu {
namespace {

constexpr bool (*kFamilies[])(Lowering&) = {lowerControl, lowerSpecialRegisters, lowerCrossLane,
                                            lowerMatrix,  lowerMemory,           lowerAlu};

void lowerOne(Lowering& lowering) {
  if (std::ranges::none_of(kFamilies, [&](auto family) { return family(lowering); })) {
    lowering.refuse("the emulator does not model " + lowering.instruction.mnemonic);
  }
  lowering.refuseOtherModifiers();
}

}  // namespace

BlockState lowerInstruction(const Setting& setting, const isa::Instruction& instruction, Block& block) {
  Lowering first(setting, instruction, block);
  if (!instruction.second) {
    lowerOne(first);
    return first.endsBlock() ? BlockState::Ended : BlockState::Open;
  }

  // Both halves of a dual-issue pair read before either writes.
  Lowering second(setting, *instruction.second, block);
  const isa::Operand& written = first.operand(0);
  if (std::ranges::any_of(instruction.second->operands,
                          [&](const auto& read) { return read.overlaps(written); })) {
    const Slot saved = first.temporaryRows(1);
    first.emitCopy(saved, {first.vectorSlot(written)}, 1, kAllLanesSlot);
    second.redirect(written, saved);
  }
  lowerOne(first);
  lowerOne(second);
  return BlockState::Open;
}

}  // namespace gcnkit::emu
