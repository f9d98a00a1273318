#pragma once

#include "isa/instruction.h"
#include "target/target.h"

// The formats of typed buffers.
namespace gcnkit::isa {

// Numbered as in the resources of gfx8 and gfx9.
enum class Numeric : u8 { Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Float = 7 };

struct BufferFormat {
  std::array<u8, 4> bits{};  // of each component, from the lowest; 0 for one that is absent
  Numeric numeric = Numeric::Unorm;

  unsigned bytes() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8; }
  bool isValid() const { return bits[0] != 0; }
  bool isInteger() const { return numeric == Numeric::Uint || numeric == Numeric::Sint; }
  bool canBeStored() const { return numeric != Numeric::Uscaled && numeric != Numeric::Sscaled; }
};

// Bits 12 to 18 of a resource's last dword hold its format code.
BufferFormat formatOfResource(Generation generation, u32 code);
BufferFormat formatOfInstruction(Generation generation, const Instruction& instruction);

}  // namespace gcnkit::isa
