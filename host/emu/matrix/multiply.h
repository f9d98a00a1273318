#pragma once

#include "emu/lowering.h"
#include "isa/matrix.h"

// The multiply-accumulate core of every matrix instruction. It works on unpacked rows, and leaves each number
// in its own lane: the layouts and broadcasts become a table of offsets when the instruction is lowered.
namespace gcnkit::emu {

struct MatrixProduct {
  Slot a = 0;
  Slot b = 0;
  Slot c = 0;  // kZeroSlot for none
  Slot d = 0;  // the same as c, or apart from it
  Slot indices = 0;
  Slot scalesOfA = 0;
  Slot scalesOfB = 0;
  unsigned cbsz = 0;
  unsigned abid = 0;
  unsigned blgp = 0;
};

void emitProduct(Lowering& lowering, const isa::MatrixShape& shape, const MatrixProduct& product);

}  // namespace gcnkit::emu
