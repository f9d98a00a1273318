#pragma once

#include "emu/lowering.h"

// A card's waves run nearly in step, and real kernels get away with refilling LDS that other waves read at
// about the same time. So a wave that has read LDS since the last barrier lets the others catch up before it
// stores.
namespace gcnkit::emu {

// Follows the instructions of one block.
class LockStep {
 public:
  // Returns whether it has added a step, at which the wave may leave the block.
  bool before(Lowering& lowering, const Block& block);

 private:
  bool stored_ = false;  // by the latest LDS instruction
};

}  // namespace gcnkit::emu
