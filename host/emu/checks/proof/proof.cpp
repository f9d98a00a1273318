#include "emu/checks/proof/proof.h"

#include <algorithm>
#include <ranges>

#include "check/register_set.h"
#include "emu/checks/proof/barriers.h"
#include "emu/checks/proof/repetition.h"
#include "emu/lower/control.h"

namespace gcnkit::emu::checks {
namespace {

using check::Graph;
using check::Node;
using isa::Trait;

bool canBeFollowed(const Graph& graph) {
  const auto hides = [](const check::Decoded& decoded) {
    return decoded.effects.has(Trait::Indexed) ||
           (modeBitsSetBy(decoded.instruction) & (kModeGprIndex | kModeSkipVector)) != 0;
  };
  return !graph.blocks().empty() && graph.hasAllPaths() && std::ranges::none_of(graph.decoded(), hides) &&
         std::ranges::none_of(graph.nodes(),
                              [](const Node& node) { return node.callsUnknown || node.dispatches; });
}

// What is loaded counts as clean, apart from spills.
bool keepsMarksHarmless(const Code& code, const UnitSet& unset, bool allLanesActive) {
  const auto step = [&](LaneFlow& flow, const Node& node) {
    const Facts& facts = code.facts[node];
    if (!facts.effects.memory && facts.effects.flow == isa::Flow::Next) {
      flow.compute(node.instruction(), facts);
      return flow.execIsClean();
    }
    const std::optional<u32> spill = code.placeOf(node).spill;
    const auto isHarmless = [&](const Touch& read) {
      return (spill && read.purpose == isa::Purpose::Data) || flow.isClean(read);
    };
    if (!std::ranges::all_of(facts.reads, isHarmless)) return false;
    spill ? flow.spill(facts, *spill) : flow.setResults(facts, true);
    return true;
  };
  return Paths(code, step).follow(unset, allLanesActive);
}

std::optional<UnitSet> listReadUnset(const Code& code, const UnitSet& unset, bool allLanesActive) {
  UnitSet found = RegisterMarks::noneUnset();
  const auto step = [&](LaneFlow& flow, const Node& node) {
    const Facts& facts = code.facts[node];
    for (const Touch& read : facts.reads) {
      if (flow.isClean(read)) continue;
      for (unsigned index = read.first; index < read.end(); ++index) addUnits(found, index);
    }
    const bool computes = !facts.effects.memory && facts.effects.flow == isa::Flow::Next;
    computes ? flow.compute(node.instruction(), facts) : flow.setResults(facts, true);
    return flow.execIsClean();
  };
  if (!Paths(code, step).follow(unset, allLanesActive)) return std::nullopt;
  std::ranges::transform(found, unset, found.begin(), std::bit_and{});
  return found;
}

// A spill's marks are part of the proof. A scalar load is often wider than what the kernel reads of it.
std::unordered_map<u64, u32> listHarmlessLoads(const Code& code) {
  const Graph& graph = code.graph;
  std::unordered_map<u64, u32> loads;
  std::vector<check::RegisterSet> needed(graph.blocks().size());  // at the start of each block
  for (bool changed = true; std::exchange(changed, false);) {
    for (const check::Block& block : graph.blocks() | std::views::reverse) {
      check::RegisterSet live;
      for (const u32 successor : block.successors) live |= needed[successor];
      for (const Node& node : block.nodes | std::views::reverse) {
        const isa::Effects& effects = node.effects();
        if (effects.memory && !effects.writes.empty()) {
          u32 harmless = code.placeOf(node).spill ? ~0U : 0;
          const isa::Access& result = effects.writes.front();
          for (unsigned dword = 0; result.isScalar() && dword < result.count; ++dword)
            harmless |= u32{!live[result.first + dword]} << dword;
          if (result.isScalar() || effects.pipe == isa::Pipe::VectorMemory)
            loads.try_emplace(node.address, harmless).first->second &= harmless;
        }
        for (const isa::Access& write : effects.writes) {
          if (write.isScalar() && !write.partial) live.assign(write.first, write.end(), false);
        }
        for (const isa::Access& read : effects.reads) {
          if (read.isScalar()) live.add(read);
        }
      }
      changed |= std::exchange(needed[block.nodes.front().block], live) != live;
    }
  }
  return loads;
}

Proof prove(const CodeObject& object, const Kernel& kernel, const Setting& setting, const UnitSet& unset,
            bool allLanesActive) {
  const Graph graph(object, kernel);
  if (!canBeFollowed(graph)) return {};
  try {
    const Code code(object, kernel, setting, graph);
    const bool finishes = finishesLdsBeforeBarriers(graph, setting.target);
    const bool harmless = keepsMarksHarmless(code, unset, allLanesActive);
    return {.keepsMarksHarmless = harmless,
            .readUnset = harmless && finishes ? std::nullopt : listReadUnset(code, unset, allLanesActive),
            .finishesLds = finishes,
            .repeatsLds = repeatsLdsAccesses(code, unset, allLanesActive, !finishes),
            .harmless = listHarmlessLoads(code),
            .epochs = listEpochs(graph)};
  } catch (const Refusal&) {
    return {};
  }
}

}  // namespace

const Proof& Proofs::find(const Setting& setting, const UnitSet& unset, bool allLanesActive) {
  const std::lock_guard guard(lock_);
  const auto [entry, added] = known_.try_emplace({unset, allLanesActive});
  if (added) entry->second = prove(object_, kernel_, setting, unset, allLanesActive);
  return entry->second;
}

}  // namespace gcnkit::emu::checks
