#pragma once

#include "emu/checks/unwritten/usage.h"

namespace gcnkit::emu::checks {

// One instruction, made ready to run by itself.
struct Site {
  // An instruction that ends its block is described, but runs only in that block.
  Site(const Setting& setting, const isa::Instruction& instruction);

  void run(Wave& wave) const { block.steps.front().run(wave, block.steps.data()); }

  const isa::Instruction& instruction;
  Block block;
  Facts facts;
  Usage usage;
  bool endsBlock;
};

// A wave that is no part of the launch, for the host thread to try things on. It has the size of `like`.
Wave& spareWave(const Wave& like);

}  // namespace gcnkit::emu::checks
