#pragma once

// The vocabulary of instruction definitions. A definition's C++ signature is all that the rest of gcnkit
// knows of its operands, so these types carry widths, number formats and implicit operands.
// Freestanding: this file and the definitions include no library header.

namespace gcnkit {

using u8 = __UINT8_TYPE__;
using u16 = __UINT16_TYPE__;
using u32 = __UINT32_TYPE__;
using u64 = __UINT64_TYPE__;
using i8 = __INT8_TYPE__;
using i16 = __INT16_TYPE__;
using i32 = __INT32_TYPE__;
using i64 = __INT64_TYPE__;

// Operands and results of these three types follow the MODE register's denormal and rounding settings.
// An instruction that ignores the denormal setting takes or returns its bits as an integer.
using f16 = _Float16;
using f32 = float;
using f64 = double;

template <class To, class From>
constexpr To bitCast(From value) {
  return __builtin_bit_cast(To, value);
}

}  // namespace gcnkit

namespace gcnkit::isa {

struct bf16 {
  u16 bits;
};

// Two packed values. As a source, op_sel, op_sel_hi, neg_lo and neg_hi have been applied.
template <class T>
struct Pair {
  T low, high;
};

// N consecutive registers.
template <unsigned N>
struct Words {
  u32 at[N];
};

// A source that is f32, or an f16 half where op_sel_hi says so.
struct Mixed {
  f32 value;
};

// A `bool` source is this lane's bit of a mask operand, or SCC. A `bool` result goes to the same places.
// Flagged is a value and such a bit together.
template <class T>
struct Flagged {
  T value;
  bool flag;
};

// The destination's previous value.
template <class T>
struct Old {
  T value;
};

// Implicit operands.
struct Vcc {
  bool value;
};
struct Lane {
  u32 value;
};
template <class T>
struct Exec {
  T value;
};

// A scalar result that also replaces EXEC, and sets SCC if the new EXEC is not zero.
template <class T>
struct WithExec {
  T value;
  T exec;
};

// Settings, which are the same for every lane. A definition that takes Clamp or OpSel applies it itself.
struct Clamp {
  bool value;
};
struct OpSel {
  u32 value;  // bit 0 is the first entry of op_sel:[...]
};
struct Selector {
  u32 value;  // of the instruction's own numeric modifier: bitop3 or byte_sel
};
struct Mode {
  u32 value;  // the low ten bits of the MODE register, then the bits below

  static constexpr u32 kDx10Clamp = 1U << 8;
  static constexpr u32 kIeee = 1U << 9;
  static constexpr u32 kFp16Overflow = 1U << 10;
  static constexpr u32 kFp8Ocp = 1U << 11;  // the target's 8-bit floats are OCP's, not the FNUZ ones

  constexpr bool has(u32 bit) const { return (value & bit) != 0; }
};

}  // namespace gcnkit::isa
