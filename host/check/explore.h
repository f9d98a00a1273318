#pragma once

#include "check/graph.h"

namespace gcnkit::check {

// The instructions that a kernel reaches, before they are put into blocks. The first is the entry.
struct Exploration {
  static constexpr u32 kNone = ~0U;
  struct Step {
    Node node;
    std::array<u32, 2> successors{kNone, kNone};
    u32 predecessors = 0;
  };
  std::deque<Step> steps;
  std::vector<LooseEnd> looseEnds;
  std::size_t instructions = 0;
};

// The nodes point into `decoded`.
Exploration explore(const CodeObject& object, const Kernel& kernel, std::deque<Decoded>& decoded);

}  // namespace gcnkit::check
