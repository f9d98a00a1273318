#pragma once

#include "emu/operations.h"

// The multiply-accumulate core of every matrix instruction. It works on unpacked rows, and leaves each number
// in its own lane: the layouts and broadcasts become a table of offsets when the instruction is lowered.
namespace gcnkit::emu {

// Where B's factor lies for stored column k of A. A sparse index counts from there: the first of four items.
isa::MatrixPlace placeOfFactorB(const op::Product& product, unsigned block, unsigned k, unsigned column);
isa::MatrixPlace placeOfFactorA(const op::Product& product, unsigned block, unsigned k);  // in the first row

void emitProduct(Lowering& lowering, const op::Product& product);

}  // namespace gcnkit::emu
