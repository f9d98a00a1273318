#pragma once

#include <optional>
#include <vector>

#include "check/register_set.h"
#include "check/rules.h"

namespace gcnkit::check {

// What a register holds on every path, in every active lane.
struct Value {
  enum class Kind : u8 { Number, KernargLow, KernargHigh, ScratchResource };
  Kind kind = Kind::Number;
  u32 least = 0;  // of a KernargLow, both are its offset
  u32 most = 0;
  bool reachesMost = false;  // the last work-item of a full group is active, and holds `most`
  bool holdsIds = false;     // it is as at entry, a register that can have ids packed in it

  bool isExact() const { return kind == Kind::Number && least == most; }
  bool operator==(const Value&) const = default;
};

// The few instructions that simple addresses are made with.
enum class Arithmetic : u8 {
  Other,
  Move,
  Add,
  AddCarry,
  ShiftLeft,
  ShiftLeftReversed,
  ShiftAndAdd,
  Multiply,
  And
};
Arithmetic arithmeticOf(const Decoded& decoded);

class KnownValues {
 public:
  void set(unsigned index, Value value);
  std::optional<Value> at(unsigned index) const;
  // An operand that is left out is zero.
  std::optional<Value> of(const isa::Operand* operand, unsigned dword = 0) const;

  void step(const Node& node, Arithmetic arithmetic);
  bool join(const KnownValues& other);

 private:
  struct Entry {
    unsigned index;
    Value value;
  };
  std::optional<Value> compute(const Node& node, Arithmetic arithmetic, unsigned dword) const;
  void forget(unsigned first, unsigned end);

  std::vector<Entry> entries_;
  RegisterSet known_;
  bool indexing_ = false;  // s_set_gpr_idx_on may be in force
};

}  // namespace gcnkit::check
