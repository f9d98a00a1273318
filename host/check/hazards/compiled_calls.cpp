#include "check/hazards/compiled_calls.h"

#include <set>

namespace gcnkit::check::hazards {
namespace {

using isa::Flow;

// By the calling convention, the way back is in s[30:31] and a function begins by waiting for all loads.
constexpr unsigned kLink = 30;

bool beginsFunction(const Node& node) {
  return (node.name() == "s_waitcnt" || node.name() == "s_wait_loadcnt_dscnt") &&
         node.instruction().immediate16() == 0;
}

}  // namespace

CompiledCalls::CompiledCalls(const Graph& graph, bool compiled)
    : graph_(graph), members_(graph.nodes().size()) {
  std::set<u64> returnPlaces;
  for (const Node& node : graph.nodes()) {
    if (node.callsUnknown) members_[graph.indexOf(node)] = true;
    if (!compiled) continue;
    graph.forEachPredecessor(node, [&](const Node& from) {
      const isa::Effects& effects = from.effects();
      const bool links =
          effects.flow == Flow::Call && !effects.writes.empty() && effects.writes[0].first == kLink;
      if (!links && effects.flow != Flow::Jump) return;
      if (links && beginsFunction(node)) returnPlaces.insert(from.nextAddress());
      // A jump to the beginning of a function is a tail call.
      if (beginsFunction(node) || returnPlaces.contains(node.address)) members_[graph.indexOf(from)] = true;
    });
  }
}

}  // namespace gcnkit::check::hazards
