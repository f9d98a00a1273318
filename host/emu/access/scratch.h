#pragma once

#include "emu/wave.h"
#include "target/target.h"

namespace gcnkit::emu {

// The end counts, so that an access just past it is reported as one to scratch.
inline bool pointsIntoScratch(const Wave& wave, u64 address) {
  return address - reinterpret_cast<u64>(wave.scratch.data()) <= wave.scratch.size();
}

// Where FLAT_SCRATCH points. Stops the launch unless that is the wave's scratch.
u64 flatScratchBase(const Wave& wave, const isa::Instruction& instruction, Generation generation);

}  // namespace gcnkit::emu
