#pragma once

#include <vector>

#include "check/graph.h"

namespace gcnkit::check::hazards {

// The calls into and returns from compiled functions, and the calls that are not followed. LLVM looks at one
// function at a time, so hazards are not traced through these. In a code object that was written by hand,
// every call that is followed is traced.
class CompiledCalls {
 public:
  CompiledCalls(const Graph& graph, bool compiled);
  bool contains(const Node& node) const { return members_[graph_.indexOf(node)]; }

 private:
  const Graph& graph_;
  std::vector<bool> members_;
};

}  // namespace gcnkit::check::hazards
