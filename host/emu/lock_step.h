#pragma once

#include "emu/lowering.h"

// A card's waves run nearly in step, and real kernels get away with refilling LDS that other waves read at
// about the same time. So a wave that has read LDS since the last barrier lets the others catch up before it
// stores.
namespace gcnkit::emu {

// Whether a wave that is about to store to LDS must let the others run first.  Asking resets that.
bool takePause(Wave& wave);

// Follows the instructions of one block.
class LockStep {
 public:
  // Whether a wave may have to pause before this, the next instruction.
  bool mayPauseAt(std::string_view mnemonic);
  // Returns whether it has added a step, at which the wave may leave the block.
  bool before(Lowering& lowering, const Block& block);

 private:
  bool stored_ = false;  // by the latest LDS instruction
};

}  // namespace gcnkit::emu
