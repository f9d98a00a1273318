#pragma once

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "check/graph.h"

namespace gcnkit::check {

// Runs a forward analysis over every path until nothing changes, and then visits each node once.
//   step(State&, const Node&)           applies a node
//   state.join(const State&)            takes in another path, and returns whether that changed it
//   visit(const State&, const Node&)    sees what holds just before the node
template <class State, class Step, class Visit>
void flowForward(const Graph& graph, const State& entry, Step step, Visit visit) {
  const std::span<const Block> blocks = graph.blocks();
  if (blocks.empty()) return;

  // A block that no loop leads back to or over is final the first time that it is reached.
  std::vector<u32> lastInLoop(blocks.size());
  for (u32 block = 0; block < blocks.size(); ++block) {
    for (const u32 successor : blocks[block].successors) {
      if (successor <= block) lastInLoop[successor] = block + 1;
    }
  }

  std::vector<std::optional<State>> before(blocks.size());
  before[0] = entry;
  const auto pass = [&](const State& state, u32 successor) {
    if (before[successor]) return before[successor]->join(state);
    before[successor] = state;
    return true;
  };
  const auto settle = [&](u32 first, u32 end) {
    std::set<u32> changed;
    for (u32 block = first; block < end; ++block) {
      if (before[block]) changed.insert(changed.end(), block);
    }
    // It sweeps down and up in turn, so that a chain of back edges takes one sweep and not one each.
    bool forwards = true;
    for (u32 block = first; !changed.empty();) {
      const auto above = changed.lower_bound(block);
      forwards = above == changed.begin() || (forwards && above != changed.end());
      block = changed.extract(forwards ? above : std::prev(above)).value();
      State state = *before[block];
      for (const Node& node : blocks[block].nodes) step(state, node);
      for (const u32 successor : blocks[block].successors) {
        if (successor < end && pass(state, successor)) changed.insert(successor);
      }
    }
  };

  for (u32 block = 0, settled = 0; block < blocks.size(); ++block) {
    if (block >= settled && lastInLoop[block] != 0) {
      settled = lastInLoop[block];
      for (u32 inner = block; inner < settled; ++inner) settled = std::max(settled, lastInLoop[inner]);
      settle(block, settled);
    }
    std::optional<State> reached = std::exchange(before[block], std::nullopt);
    if (!reached) continue;
    State& state = *reached;
    for (const Node& node : blocks[block].nodes) {
      visit(std::as_const(state), node);
      step(state, node);
    }
    for (const u32 successor : blocks[block].successors) {
      if (successor >= std::max(settled, block + 1)) pass(state, successor);
    }
  }
}

}  // namespace gcnkit::check
