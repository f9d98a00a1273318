#pragma once

#include <optional>
#include <vector>

#include "check/graph.h"

namespace gcnkit::check {

// The SGPR pairs that hold an address in the code, along one path: what s_getpc_b64 or s_call_b64 gave, moved
// or offset.
class CodeAddresses {
 public:
  using Pairs = u64;  // a bit for each

  struct Known {
    unsigned pair;
    u64 address;
    bool isReturn = false;
    Pairs carriers = 0;  // that have held it beyond the few instructions that computed it

    Pairs bit() const { return bitOf(pair); }
  };
  static Pairs bitOf(unsigned index) { return Pairs{1} << (index / 2 % 64); }

  // It also follows the constants in these pairs, as offsets that addresses may be made with.
  explicit CodeAddresses(Pairs offsetPairs = 0) : offsetPairs_(offsetPairs) {}

  // Returns whether an instruction that does not jump has changed an address.
  bool apply(const Node& node);
  const Known* find(unsigned pair) const;
  // The addresses in these pairs, in a form that is equal on paths that agree.
  std::vector<u64> in(Pairs pairs) const;
  // The pair that this instruction would add to an address, or take from one.
  Pairs offsetTakenBy(const Node& node) const;
  // Whether SCC is the carry out of an address, and so 0.
  bool carryIsClear() const { return carryIsClear_; }

 private:
  struct Offset {
    unsigned index;
    i64 value;
    bool isSum;  // which is not added to again, lest a loop's counter lead where no run goes
  };

  std::optional<Known> resultOf(const Node& node) const;
  const isa::Operand* addend(const Node& node) const;
  std::optional<i64> valueOf(const isa::Operand& operand) const;
  bool applyToOffsets(const Node& node);

  std::vector<Known> known_;
  Pairs offsetPairs_;
  std::vector<Offset> offsets_;
  bool carryIsClear_ = false;
};

}  // namespace gcnkit::check
