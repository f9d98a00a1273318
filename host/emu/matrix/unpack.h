#pragma once

#include "emu/lowering.h"
#include "isa/matrix.h"

// Between an operand's registers and temporary rows that hold one number for each lane: a row of f32 for each
// item, or two rows' worth of whole f64s.
namespace gcnkit::emu {

struct PackedItems {
  Slot registers = 0;
  isa::MatrixPlace extent{};
  unsigned firstBit = 0;
  unsigned stride = 0;  // in bits
  bool absolute = false;
  bool negate[2] = {};  // even items, and odd ones

  unsigned rows() const { return (firstBit + (extent.item - 1) * stride) / 32 + (stride == 64 ? 2 : 1); }
};

// Every element but I32 is exact as a float.
Slot unpackNumbers(Lowering& lowering, const PackedItems& items, isa::Element element);
Slot unpackScales(Lowering& lowering, const PackedItems& items);
// Sparse indices become offsets, in slots, from one item of B to a later one.
Slot unpackIndices(Lowering& lowering, const PackedItems& items);
// For F64, F16 and Bf16. The other half of a register is kept.
void packNumbers(Lowering& lowering, const PackedItems& items, isa::Element element, Slot numbers);

}  // namespace gcnkit::emu
