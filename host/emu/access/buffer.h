#pragma once

#include "emu/access/transfer.h"
#include "isa/buffer_format.h"

namespace gcnkit::emu {

// How a buffer instruction finds its lanes' addresses.
struct BufferAddress {
  Scalar scalarOffset;
  u32 immediate;
  Slot resource;
  Slot index;   // a row, or 0 for none
  Slot offset;  // likewise
  Generation generation;
  bool formatted;

  // Lanes that the resource's range check drops load zero, and store nothing.
  void run(Wave& wave, const Transfer& transfer) const;
};

// A load or store that converts between a format in memory and components in registers.
struct FormattedAccess {
  BufferAddress address;
  Transfer raw;  // between memory and four temporary rows
  Slot registers;
  Slot converted;  // four more, for a component each
  u8 components;
  isa::Half half;  // that the first component takes, in a d16 access
  bool packed;     // d16 components share registers
  bool typed;      // the format is the instruction's
  isa::BufferFormat format;

  void operator()(Wave& wave) const;
};

}  // namespace gcnkit::emu
