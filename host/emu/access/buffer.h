#pragma once

#include "emu/access/buffer_conversion.h"
#include "emu/access/transfer.h"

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
  Slot values;   // the registers that are stored, or four more temporary rows for a load
  FormatUse use;

  void operator()(Wave& wave) const;
};

}  // namespace gcnkit::emu
