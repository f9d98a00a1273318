#pragma once

#include <optional>
#include <vector>

#include "check/graph.h"

namespace gcnkit::check {

// The SGPR pairs that hold an address in the code, along one path: what s_getpc_b64 gave, moved or offset.
class CodeAddresses {
 public:
  struct Known {
    unsigned pair;
    u64 address;
    bool carried = false;  // past a branch or into a join
  };

  void apply(const Node& node);
  std::span<Known> all() { return known_; }
  const Known* find(unsigned pair) const;

 private:
  std::optional<Known> resultOf(const Node& node) const;

  std::vector<Known> known_;
};

}  // namespace gcnkit::check
