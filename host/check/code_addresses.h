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

    Pairs bit() const { return Pairs{1} << (pair / 2 % 64); }
  };

  // Returns whether an instruction that does not jump has changed an address.
  bool apply(const Node& node);
  const Known* find(unsigned pair) const;
  // The addresses in these pairs, in a form that is equal on paths that agree.
  std::vector<u64> in(Pairs pairs) const;

 private:
  std::optional<Known> resultOf(const Node& node) const;

  std::vector<Known> known_;
};

}  // namespace gcnkit::check
