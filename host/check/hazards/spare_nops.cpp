#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/hazards/distances.h"

namespace gcnkit::check::hazards {
namespace {

using isa::Pipe;

// The instructions that can follow within so many more.
std::set<const Node*> following(const Graph& graph, const Node& from, unsigned count) {
  std::set<const Node*> reached;
  std::vector<const Node*> front{&from};
  for (; count > 0 && !front.empty(); --count) {
    std::vector<const Node*> next;
    const auto reach = [&](const Node* node) {
      if (reached.insert(node).second) next.push_back(node);
    };
    for (const Node* node : front) {
      const Block& block = graph.blocks()[node->block];
      if (node != &block.nodes.back()) {
        reach(node + 1);
        continue;
      }
      for (const u32 successor : block.successors) reach(graph.blocks()[successor].nodes.data());
    }
    front = std::move(next);
  }
  return reached;
}

class NopJudge {
 public:
  NopJudge(const Subject& subject, Distances& distances) : subject_(subject), distances_(distances) {}

  // `copies` are the nodes of one s_nop. It keeps its new length, so that all the advice can be taken
  // together.
  unsigned shorten(const std::vector<const Node*>& copies) {
    for (const Node* nop : copies) {
      distances_.setWaitStates(*nop, 0);
      distances_.setProbe(*nop, true);
    }
    unsigned needed = 0;
    for (const Node* nop : copies) needed = std::max(needed, neededAt(*nop));
    needed = std::min<unsigned>(needed, distances_.profile(*copies.front()).waitStates);
    for (const Node* nop : copies) {
      distances_.setWaitStates(*nop, needed);
      distances_.setProbe(*nop, false);
    }
    return needed;
  }

 private:
  unsigned neededAt(const Node& nop) const {
    unsigned needed = servesOtherwise(nop) ? 1 : 0;
    std::vector<Shortfall> found;
    // Twice the reach, as nops that are being dropped take no time.
    for (const Node* node : following(subject_.graph, nop, 2 * distances_.reach())) {
      distances_.findShortfalls(*node, found);
    }
    for (const Shortfall& shortfall : found) {
      if (shortfall.crossesProbe && shortfall.rule->clock == Clock::WaitStates) {
        needed = std::max(needed, shortfall.missing());
      }
    }
    return needed;
  }

  bool servesOtherwise(const Node& nop) const {
    const std::span<const Node> nodes = subject_.graph.nodes();
    const Node* next = &nop + 1;
    while (next != std::to_address(nodes.end()) && next->name() == "s_nop" && next - &nop < 64) ++next;
    if (next == std::to_address(nodes.end())) return false;
    const bool isLast = next == &nop + 1;
    if (isLast && releasesVgprs(*next, subject_.target)) return true;
    // .p2align fills with s_nop 0.
    if (nop.instruction().immediate16() == 0 && next->block != nop.block && next->address % 16 == 0)
      return true;
    const Node* previous = &nop;
    while (previous != nodes.data() && previous->name() == "s_nop" && &nop - previous < 64) --previous;
    return previous->name() == "s_icache_inv" || (isLast && breaksClause(*previous, *next));
  }

  // XNACK replays a whole run of scalar, or of vector, memory instructions.
  bool breaksClause(const Node& before, const Node& after) const {
    const auto replays = [](const Node& node) {
      return node.effects().isMemory() && node.effects().pipe != Pipe::Lds;
    };
    const auto isScalar = [](const Node& node) { return node.effects().pipe == Pipe::ScalarMemory; };
    return subject_.target.has(Feature::Xnack) && subject_.object.targetId().xnack != false &&
           replays(before) && replays(after) && isScalar(before) == isScalar(after);
  }

  const Subject& subject_;
  Distances& distances_;
};

}  // namespace

void checkSpareNops(const Subject& subject, Distances& distances, Findings& findings) {
  if (!subject.graph.hasAllPaths()) return;
  // From the last to the first, so that of a run of nops it is the first that stays.
  std::map<u64, std::vector<const Node*>, std::greater<>> nops;
  for (const Node& node : subject.graph.nodes()) {
    if (node.name() == "s_nop") nops[node.address].push_back(&node);
  }
  NopJudge judge(subject, distances);
  for (const auto& [address, copies] : nops) {
    const unsigned has = distances.profile(*copies.front()).waitStates;
    const unsigned needed = judge.shorten(copies);
    if (needed == has) continue;
    findings.push_back(
        {.severity = Severity::Warning,
         .rule = "spare-nop",
         .address = address,
         .message = needed == 0 ? "no hazard needs this s_nop"
                                : fmt::format("this gives {} wait states, where {} would do", has, needed),
         .fix = needed == 0 ? "remove it" : spellNops(needed)});
  }
}

}  // namespace gcnkit::check::hazards
