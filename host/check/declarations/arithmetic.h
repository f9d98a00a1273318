#pragma once

#include <optional>

#include "check/graph.h"

namespace gcnkit::check {

// What a register holds on every path, in every active lane.
struct Value {
  enum class Kind : u8 { Number, KernargLow, KernargHigh, ScratchResource };
  Kind kind = Kind::Number;
  u32 least = 0;  // of a KernargLow, both are its offset
  u32 most = 0;
  bool reachesMost = false;  // the last work-item of a full group is active, and holds `most`
  bool holdsIds = false;     // it is as at entry, a register that can have ids packed in it

  static Value exactly(u32 number) { return {.least = number, .most = number}; }
  bool isExact() const { return kind == Kind::Number && least == most; }
  bool operator==(const Value&) const = default;
};

// An instruction's last three operands, for one dword of its result. Those that are not known are empty.
struct Sources {
  std::optional<Value> thirdLast, secondLast, last;
};

// What one of the few instructions that simple addresses are made with gives. Null for any other.
using Arithmetic = std::optional<Value> (*)(const Sources& sources);
Arithmetic arithmeticOf(const Decoded& decoded);

}  // namespace gcnkit::check
