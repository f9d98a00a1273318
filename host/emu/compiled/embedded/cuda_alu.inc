#pragma once

#include "emu/compiled/embedded/cuda_wave.inc"

// Ways to call a definition, where NVIDIA's compiler would otherwise not give the interpreter's result.
namespace gcnkit::compiled {

// The optimiser cannot see through this, so it does not fold floats as if every NaN were quiet.
__forceinline__ u32 hidden(u32 value) {
  asm("" : "+r"(value));
  return value;
}

// Nor can the assembler see through this.
template <unsigned kDwords>
__forceinline__ Words<kDwords> opaque(Words<kDwords> words) {
  for (u32& dword : words.at) dword += launch.zero;
  return words;
}

// NVRTC 13.0 turns some sums of products of bytes into a dp2a with the wrong operands.
template <auto kFunction, class... Arguments>
__forceinline__ Applied<1> applyProduct(Arguments... arguments) {
  Applied<1> result = apply<kFunction>(arguments...);
  result.value.at[0] = hidden(result.value.at[0]);
  return result;
}

// For an H100 it drops the sign in max(max(-a, b), c), and likewise for min.
template <auto kFunction, class... Arguments>
__forceinline__ Applied<1> applyExtreme(Arguments... arguments) {
  return apply<kFunction>(opaque(arguments)...);
}

// It also makes those from comparisons and selections, so the usual source of a negation is covered too.
template <auto kFunction, class... Arguments>
__forceinline__ Applied<1> applyDifference(Arguments... arguments) {
  Applied<1> result = apply<kFunction>(arguments...);
  result.value = opaque(result.value);
  return result;
}

// CUDA has no rounding mode: each instruction names its own. The definitions round to nearest, so the host
// changes the instructions in the PTX of any function that has this mark. kRounding is an fp::Rounding.
template <unsigned kRounding>
struct Rounded {
  template <auto kFunction, class... Arguments>
  static __noinline__ auto apply(Arguments... arguments) {
    asm volatile("// gcnkit rounding %0" : : "n"(kRounding));
    return compiled::apply<kFunction>(opaque(arguments)...);
  }
};

}  // namespace gcnkit::compiled
