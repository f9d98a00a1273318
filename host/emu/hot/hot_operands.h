#pragma once

#include "emu/vector_step.h"

namespace gcnkit::emu {

// The two dwords of an argument: rows, or else SGPRs or constants, of which the unused ones are zero.
struct HotArgument {
  Slot low;
  Slot high;  // of a 16-bit argument, its shift
  u32 constants[2];
};

struct alignas(Step) HotHeader {
  Slot result;
  Slot flag;
  Slot mask;
  HalfPlacement half;
};

template <unsigned kCount>
struct HotOperands {
  HotHeader header;
  HotArgument arguments[kCount];
};

inline constexpr unsigned kHotVariants = 8;

struct HotFunction {
  Handler general;
  isa::Signature signature;
  Handler variants[kHotVariants];  // by a bit for each uniform parameter; some are null
};

constexpr unsigned parametersWith(const isa::Signature& signature, isa::Role role) {
  unsigned bits = 0;
  for (unsigned index = 0; index < signature.count; ++index)
    bits |= (signature.parameters[index].role == role ? 1U : 0) << index;
  return bits;
}

// Null if the function of this vectorStep is not hot.
const HotFunction* hotFunction(Handler general);
std::span<const HotFunction> hotIntegerFunctions();
std::span<const HotFunction> hotFloatFunctions();

}  // namespace gcnkit::emu
