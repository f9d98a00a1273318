#include "emu/checks/proof/barriers.h"

#include <algorithm>
#include <ranges>

#include "check/data_flow.h"
#include "check/waits/counters.h"

namespace gcnkit::emu::checks {
namespace {

using check::Node;

bool signals(const Node& node) {
  return node.name() == "s_barrier" || node.name().starts_with("s_barrier_signal");
}

// The other barriers of gfx12 hold no wave up.
bool waits(const Node& node) {
  return node.name() == "s_barrier" ||
         (node.name() == "s_barrier_wait" && node.instruction().immediate16() == 0xffff);
}

// A bit for each isa::Direction that may reach LDS before the next wait, and above those the same for the
// epoch after that wait.
using Ahead = u32;
constexpr unsigned kDirections = 3;
constexpr Ahead kThisEpoch = (1U << kDirections) - 1;

Ahead before(const Node& node, Ahead after) {
  if (waits(node)) return (after & kThisEpoch) << kDirections;
  const std::optional<isa::MemoryAccess>& access = node.effects().memory;
  if (!access || !mayReachLds(node)) return after;
  return after | (access->form == isa::Form::DataFromLds ? kThisEpoch : directionsOf(access->direction));
}

}  // namespace

bool isDirect(const Node& node) {
  const std::optional<isa::MemoryAccess>& access = node.effects().memory;
  return access && access->form == isa::Form::WithLds;
}

bool mayReachLds(const Node& node) {
  const isa::Effects& effects = node.effects();
  return effects.memory &&
         (effects.pipe == isa::Pipe::Lds || effects.pipe == isa::Pipe::Flat || isDirect(node));
}

bool finishesLdsBeforeBarriers(const check::Graph& graph, const Target& target) {
  struct State {
    bool inFlight = false;
    bool signalled = false;

    bool join(const State& other) {
      const bool changes = other.inFlight > inFlight || other.signalled > signalled;
      *this = {inFlight || other.inFlight, signalled || other.signalled};
      return changes;
    }
  };
  const check::Counters counters(target);
  const check::Facts<check::Wait> limits(
      graph, [&](const check::Decoded& decoded) { return counters.useBy(decoded).wait; });
  bool finishes = true;
  check::flowForward(
      graph, State{},
      [&](State& state, const Node& node) {
        state.inFlight = (state.inFlight && limits[node][check::Counter::Lds] != 0) || mayReachLds(node);
        state.signalled = (state.signalled || signals(node)) && !waits(node);
      },
      [&](const State& state, const Node& node) {
        finishes &=
            !isDirect(node) && !(state.inFlight && signals(node)) && !(state.signalled && mayReachLds(node));
      });
  return finishes;
}

std::vector<std::pair<u64, Directions>> listEpochs(const check::Graph& graph) {
  std::map<u64, Directions> epochs;
  std::vector<Ahead> atStart(graph.blocks().size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (const check::Block& block : graph.blocks() | std::views::reverse) {
      Ahead ahead = 0;
      for (const u32 successor : block.successors) ahead |= atStart[successor];
      for (const Node& node : block.nodes | std::views::reverse) {
        ahead = before(node, ahead);
        if (signals(node)) epochs[node.address] |= ahead >> kDirections;
      }
      changed |= std::exchange(atStart[block.nodes.front().block], ahead) != ahead;
    }
  }
  if (std::ranges::all_of(epochs | std::views::values, mayConflict)) return {};
  return {epochs.begin(), epochs.end()};
}

}  // namespace gcnkit::emu::checks
