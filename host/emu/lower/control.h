#pragma once

#include "emu/operations.h"

// The parts of program control. Each returns false for an instruction that is not its own.
namespace gcnkit::emu {

bool lowerHint(Lowering& lowering);
bool lowerBranch(Lowering& lowering);
bool lowerIndexedMove(Lowering& lowering);

// Bits of the MODE register that only GCN and CDNA have.
inline constexpr u32 kModeSkipVector = 1U << 28;
inline constexpr unsigned kModeForkDepthShift = 29;

inline bool isSkipped(const Lowering& lowering) {
  return (lowering.setting.mode & kModeSkipVector) != 0 && !lowering.name().starts_with("s_");
}

// Ends the block with an action, `void(Wave&)`, and goes on at the next instruction. The action may stop the
// wave, or set MODE to a value that is the same every time.
template <class Action>
void endBlockWith(Lowering& lowering, Action action) {
  lowering.emitExit([action, next = lowering.link(lowering.instruction.nextAddress())](Wave& wave) {
    action(wave);
    return next->follow(wave);
  });
}

inline void changeMode(Lowering& lowering, u32 mask, u32 bits) {
  const u32 mode = (lowering.setting.mode & ~mask) | (bits & mask);
  if (mode == lowering.setting.mode) return;
  describe(lowering, op::SetMode{mode});
  endBlockWith(lowering, [mode](Wave& wave) { wave.mode = mode; });
}

// For instructions whose symbolic operands are read from the encoding instead, or mean nothing here.
inline void ignoreAllModifiers(Lowering& lowering) {
  for (const isa::Modifier& modifier : lowering.instruction.modifiers) lowering.ignore({modifier.name});
}

// Puts the time in two temporary scalars. A tick is an instruction of this wave's workgroup. The instruction
// must end its block, since a block is counted when it starts.
Slot emitClock(Lowering& lowering);

}  // namespace gcnkit::emu
