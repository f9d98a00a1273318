#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "isa/signature.h"

namespace gcnkit::isa {

// One numbering of the scalar registers for every target. s0 to s105 have their own numbers.
inline constexpr unsigned kVcc = 106;
inline constexpr unsigned kTtmp = 108;
inline constexpr unsigned kM0 = 124;
inline constexpr unsigned kExec = 126;
inline constexpr unsigned kFlatScratch = 128;
inline constexpr unsigned kXnackMask = 130;
inline constexpr unsigned kScc = 132;
inline constexpr unsigned kScalarRegisters = 134;  // SCC is followed by a zero, so it reads as 64 bits too

enum class OperandKind : u8 {
  Vgpr,
  Agpr,
  Sgpr,
  Null,     // reads as zero, and drops what is written
  Off,      // an address part that is left out
  Integer,  // an inline constant or an immediate field
  Float,    // an inline constant, which takes the format of its operand
  Literal,
  Symbol,  // src_shared_base, hwreg(...) and the like
};

enum class Half : u8 { Whole, Low, High };

struct Operand {
  OperandKind kind = OperandKind::Off;
  Half half = Half::Whole;
  bool negate = false;
  bool absolute = false;
  bool signExtend = false;
  u16 index = 0;
  u16 count = 0;
  i64 integer = 0;
  f64 real = 0;
  std::string symbol;

  bool isVector() const { return kind == OperandKind::Vgpr || kind == OperandKind::Agpr; }
  bool isConstant() const {
    return kind == OperandKind::Integer || kind == OperandKind::Float || kind == OperandKind::Literal;
  }
  bool overlaps(const Operand& other) const {
    return kind == other.kind && index < other.index + other.count && other.index < index + count;
  }
  // What a constant supplies to one element of this type.
  u64 constantBits(ValueType type) const;
};

// `name`, `name:value` or `name(value)`.
struct Modifier {
  std::string name;
  std::string value;

  i64 number() const;
  std::vector<unsigned> list() const;  // of [a,b,c]
};

struct Instruction {
  u64 address = 0;  // in its code object
  unsigned size = 0;
  std::array<u32, 4> words{};
  std::string text;      // as LLVM prints it
  std::string mnemonic;  // without the encoding
  std::string encoding;  // "e32", "e64", "sdwa", "dpp", "e64_dpp", or empty where there is only one
  std::vector<Operand> operands;
  std::vector<Modifier> modifiers;
  std::unique_ptr<Instruction> second;  // the other half of a dual-issue pair

  const Modifier* findModifier(std::string_view name) const;
  u64 nextAddress() const { return address + size; }
  // The 16-bit field of the SOPP and SOPK encodings, which LLVM prints in many symbolic forms.
  u16 immediate16() const { return static_cast<u16>(words[0]); }
  u64 branchTarget() const { return nextAddress() + 4 * static_cast<i64>(static_cast<i16>(immediate16())); }
};

// Reads the disassembler's printed form.
Instruction parseInstruction(std::string_view text);

}  // namespace gcnkit::isa
