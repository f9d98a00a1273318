#pragma once

#include <vector>

#include "check/graph.h"

namespace gcnkit::check::hazards {

// The calls into and returns from compiled functions, and the calls that are not followed. LLVM looks at one
// function at a time, so hazards are not traced through these. A subroutine written by hand is traced like
// any code.
class CompiledCalls {
 public:
  explicit CompiledCalls(const Graph& graph);
  bool contains(const Node& node) const { return members_[graph_.indexOf(node)]; }

 private:
  const Graph& graph_;
  std::vector<bool> members_;
};

}  // namespace gcnkit::check::hazards
