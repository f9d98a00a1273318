#pragma once

#include <algorithm>
#include <vector>

#include "check/data_flow.h"
#include "check/hazards/touches.h"

namespace gcnkit::check::hazards {

// For each node, whether it can follow a touch with all of `tags` within so many vector instructions, with
// nothing that drains them between. Scalar code does not end a walk back on RDNA, so this spares the walks
// that are vain.
inline std::vector<bool> findSoonAfter(const Graph& graph, const Facts<Profile>& profiles, Tags tags,
                                       unsigned count) {
  struct State {
    unsigned left = 0;
    bool join(const State& other) { return std::exchange(left, std::max(left, other.left)) < other.left; }
  };
  const auto step = [&](State& state, const Node& node) {
    const Profile& profile = profiles[node];
    if ((profile.tags & tag::Drains) != 0) state.left = 0;
    if ((profile.tags & tag::Valu) != 0 && state.left > 0) --state.left;
    if (std::ranges::any_of(profile.touches, [&](const Touch& touch) { return touch.has(tags); }))
      state.left = count;
  };
  std::vector<bool> soon(graph.nodes().size());
  flowForward(graph, State{}, step,
              [&](const State& state, const Node& node) { soon[graph.indexOf(node)] = state.left > 0; });
  return soon;
}

}  // namespace gcnkit::check::hazards
