#include "emu/checks/proof/repetition.h"

#include <algorithm>

#include "emu/checks/proof/barriers.h"

// Here a value counts as clean if it is the same in every workgroup.
namespace gcnkit::emu::checks {
namespace {

using check::Node;

// The blocks that a wave may run from this one's branch until all ways from there meet.
std::set<u32> blocksSteeredBy(const check::Graph& graph, u32 branching) {
  const u32 end = graph.blocks().size();
  const std::vector<u32>& ways = graph.blocks()[branching].successors;
  std::set<u32> steered;
  for (std::set<u32> ahead(ways.begin(), ways.end()); ahead.size() > 1;) {
    const u32 block = ahead.extract(ahead.begin()).value();
    steered.insert(block);
    const std::vector<u32>& successors = graph.blocks()[block].successors;
    if (successors.empty()) ahead.insert(end);
    for (const u32 successor : successors) {
      if (!steered.contains(successor)) ahead.insert(successor);
    }
  }
  return steered;
}

class Repetition {
 public:
  Repetition(const Code& code, bool withWaits)
      : code_(code),
        withWaits_(withWaits),
        paths_(code, [this](LaneFlow& flow, const Node& node) { return step(flow, node); }),
        branchVaries_(code.graph.blocks().size()),
        steered_(code.graph.blocks().size()) {}

  bool holds(const UnitSet& varying, bool allLanesActive) && {
    return paths_.follow(varying, allLanesActive);
  }

 private:
  bool step(LaneFlow& flow, const Node& node) {
    const Facts& facts = code_.facts[node];
    const isa::Effects& effects = facts.effects;
    const bool steered = steered_[node.block];
    const auto repeats = [&](const Touch& read) {
      return read.purpose == isa::Purpose::Data || flow.isClean(read);
    };
    if (node.name().starts_with("s_barrier") && steered) return false;
    // Any float's value may follow from MODE.
    if (modeBitsSetBy(node.instruction()) != 0 && (steered || !std::ranges::all_of(facts.reads, repeats)))
      return false;
    if (withWaits_ && steered && (effects.memory || node.name().starts_with("s_wait"))) return false;
    if (isDirect(node)) {
      // Its other operands say where the data lies in global memory.
      return !steered && std::ranges::all_of(facts.reads, [&](const Touch& read) {
        return read.purpose == isa::Purpose::Address || read.purpose == isa::Purpose::Resource ||
               repeats(read);
      });
    }
    if (effects.memory) {
      const bool placeRepeats = !steered && std::ranges::all_of(facts.reads, repeats);
      if (mayReachLds(node) && !placeRepeats) return false;
      flow.setResults(facts, placeRepeats && code_.placeOf(node).arguments);
    } else if (facts.spread == Spread::None) {
      if (!std::ranges::all_of(facts.reads, repeats)) steer(node);
      flow.setResults(facts, false);
    } else {
      const bool lanesVary = effects.pipe != isa::Pipe::ScalarAlu && !flow.execIsClean() &&
                             effects.read(isa::Purpose::ActiveLanes) != nullptr;
      flow.compute(node.instruction(), facts);
      if (steered || lanesVary) flow.spoilResults(facts);
    }
    return true;
  }

  void steer(const Node& node) {
    if (node.effects().flow != isa::Flow::ConditionalBranch || branchVaries_[node.block]) return;
    branchVaries_[node.block] = true;
    for (const u32 block : blocksSteeredBy(code_.graph, node.block)) {
      steered_[block] = true;
      paths_.revisit(block);
    }
  }

  const Code& code_;
  bool withWaits_;
  Paths paths_;
  // For each block.
  std::vector<bool> branchVaries_;
  std::vector<bool> steered_;  // by such a branch
};

}  // namespace

bool repeatsLdsAccesses(const Code& code, UnitSet unset, bool allLanesActive, bool withWaits) {
  if (std::ranges::none_of(code.graph.nodes(), mayReachLds)) return false;
  for (unsigned index = code.descriptor.userSgprs; index < isa::kM0; ++index) addUnits(unset, index);
  return Repetition(code, withWaits).holds(unset, allLanesActive);
}

}  // namespace gcnkit::emu::checks
