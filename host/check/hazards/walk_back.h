#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <utility>

#include "check/graph.h"

namespace gcnkit::check::hazards {

// No pipeline holds an instruction while this many more are issued. The limit keeps the walks linear.
inline constexpr unsigned kFarthest = 128;

// Follows every path that leads to `from`, backwards, for as long as visit(state, node, the node after it)
// returns true. Each path has its own state, and one ends where it meets a path whose state `covers` its own.
template <class State, class Visit>
void walkBack(const Graph& graph, const Node& from, const State& start, Visit visit) {
  struct Path {
    const Node* last;
    State state;
    unsigned length;
  };
  const auto pass = [&](Path& path, const Node& node) {
    // Nops and waits are not counted, since --pedantic tries the code without them.
    path.length += node.effects().pipe != isa::Pipe::Control || node.effects().flow != isa::Flow::Next;
    const Node* next = std::exchange(path.last, &node);
    return path.length <= kFarthest && visit(path.state, node, *next);
  };
  const auto follow = [&](Path& path) {
    const Node* first = graph.blocks()[path.last->block].nodes.data();
    while (path.last != first) {
      if (!pass(path, *(path.last - 1))) return false;
    }
    return true;
  };
  Path path{&from, start, 0};
  if (!follow(path)) return;

  llvm::SmallVector<Path, 8> open{path};
  llvm::SmallDenseMap<u32, llvm::SmallVector<State, 2>, 16> seen;  // at the end of each block that forks
  const auto isNew = [&](u32 block, const State& state) {
    auto& states = seen[block];
    if (llvm::any_of(states, [&](const State& other) { return other.covers(state); })) return false;
    states.push_back(state);
    return true;
  };
  for (std::size_t next = 0; next < open.size(); ++next) {
    const Path reached = open[next];
    for (const u32 index : graph.blocks()[reached.last->block].predecessors) {
      const Block& block = graph.blocks()[index];
      if (block.successors.size() > 1 && !isNew(index, reached.state)) continue;
      path = reached;
      if (pass(path, block.nodes.back()) && follow(path)) open.push_back(path);
    }
  }
}

}  // namespace gcnkit::check::hazards
