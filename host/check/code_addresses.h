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
    u32 origin;  // the step that read the program counter
  };

  void apply(const Node& node, u32 step);
  const Known* find(unsigned pair) const;

 private:
  std::optional<Known> resultOf(const Node& node, u32 step) const;

  std::vector<Known> known_;
};

}  // namespace gcnkit::check
