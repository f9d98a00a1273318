#pragma once

#include <optional>
#include <string_view>

#include "isa/atomics.h"
#include "isa/instruction.h"

namespace gcnkit::isa {

enum class Space : u8 { Scalar, ScalarScratch, ScalarBuffer, Buffer, Global, Flat, Scratch, Lds };
enum class Direction : u8 { Load, Store, Atomic };

enum class Form : u8 {
  Plain,
  AddLane,      // addtid: the lane's number gives the address
  TwoAddress,   // read2 and its kin
  Block,        // the registers that M0 picks, of 32
  Transposed,   // the lanes exchange the elements that they load
  WithLds,      // LDS takes the place of the data register
  Formatted,    // converted, in the resource's format
  Typed,        // converted, in the instruction's format
  DataFromLds,  // src2: an atomic whose data is at a second address
  Counter,      // append and consume: an atomic of the whole wave, whose data is the number of active lanes
};

// What a memory instruction does at one address of one lane.
struct MemoryAccess {
  Space space = Space::Global;
  Direction direction = Direction::Load;
  Form form = Form::Plain;
  u8 bytes = 4;
  bool signExtend = false;
  Half half = Half::Whole;  // of the register, in a d16 access
  u8 components = 0;        // of a Formatted or Typed access, whose bytes depend on the format
  u8 elementBits = 0;       // of a Transposed one
  u8 offsetScale = 1;       // of a TwoAddress one: its offsets count this many times `bytes`
  AtomicOperation operation = AtomicOperation::Swap;

  // The operands, by role. One that is absent or `off` is null.
  const Operand* result = nullptr;   // an atomic fills only its first dwords()
  const Operand* data = nullptr;     // followed by the expected value, where that has no operand of its own
  const Operand* second = nullptr;   // of LDS: the expected value, or the second data
  const Operand* address = nullptr;  // in VGPRs
  const Operand* base = nullptr;     // in SGPRs: an address, a scratch offset or a buffer resource
  const Operand* scalarOffset = nullptr;

  unsigned dwords() const { return (bytes + 3) / 4; }
  bool isScalar() const { return space <= Space::ScalarBuffer; }
};

// It follows from the mnemonic, in any generation's spelling, and points into the instruction.
std::optional<MemoryAccess> findMemoryAccess(const Instruction& instruction);

}  // namespace gcnkit::isa
