#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "check/hazards/distances.h"

namespace gcnkit::check::hazards {
namespace {

using isa::Pipe;

// A longer run of nops is left alone, which keeps the work linear.
constexpr int kLongestRun = 64;

// The instructions that can follow within so many more, not counting nops, which may be about to go.
std::set<const Node*> following(const Graph& graph, const Node& from, unsigned count) {
  std::set<const Node*> reached;
  std::deque<std::pair<const Node*, unsigned>> open{{&from, count}};
  while (!open.empty()) {
    const auto [node, left] = open.front();
    open.pop_front();
    if (left == 0) continue;
    const auto reach = [&](const Node* next) {
      if (!reached.insert(next).second) return;
      if (next->name() == "s_nop") {
        open.emplace_front(next, left);
      } else {
        open.emplace_back(next, left - 1);
      }
    };
    const Block& block = graph.blocks()[node->block];
    if (node != &block.nodes.back()) {
      reach(node + 1);
      continue;
    }
    for (const u32 successor : block.successors) reach(graph.blocks()[successor].nodes.data());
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
    const Node* next = afterRun(nop);
    if (next != nullptr && next->name() == "s_nop") return distances_.profile(nop).waitStates;
    unsigned needed = next != nullptr && servesOtherwise(nop, next) ? 1 : 0;
    std::vector<Shortfall> found;
    for (const Node* node : following(subject_.graph, nop, distances_.reach())) {
      distances_.findShortfalls(*node, found);
    }
    for (const Shortfall& shortfall : found) {
      if (shortfall.crossesProbe && shortfall.rule->clock == Clock::WaitStates) {
        needed = std::max(needed, shortfall.missing());
      }
    }
    return needed;
  }

  // Null at the end of the graph, and a nop if the run is too long.
  const Node* afterRun(const Node& nop) const {
    const Node* end = std::to_address(subject_.graph.nodes().end());
    const Node* next = &nop + 1;
    while (next != end && next->name() == "s_nop" && next - &nop < kLongestRun) ++next;
    return next == end ? nullptr : next;
  }

  bool servesOtherwise(const Node& nop, const Node* next) const {
    const std::span<const Node> nodes = subject_.graph.nodes();
    const bool isLast = next == &nop + 1;
    if (isLast && releasesVgprs(*next, subject_.target)) return true;
    // .p2align fills with s_nop 0.
    if (nop.instruction().immediate16() == 0 && next->block != nop.block && next->address % 16 == 0)
      return true;
    const Node* previous = &nop;
    while (previous != nodes.data() && previous->name() == "s_nop" && &nop - previous < kLongestRun)
      --previous;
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
  std::map<std::string, std::vector<const Node*>> byStatement;
  for (const Node& node : subject.graph.nodes()) {
    if (node.name() == "s_nop") byStatement[subject.statementOf(node)].push_back(&node);
  }
  // From the last to the first, so that of a run of nops it is the first that stays.
  std::map<u64, std::vector<const Node*>, std::greater<>> nops;
  for (auto& [statement, copies] : byStatement) {
    const u64 address = copies.front()->address;
    nops[address] = std::move(copies);
  }
  NopJudge judge(subject, distances);
  for (const auto& [address, copies] : nops) {
    const unsigned has = distances.profile(*copies.front()).waitStates;
    const unsigned needed = judge.shorten(copies);
    if (needed == has) continue;
    for (const Node* copy : copies) {
      findings.push_back(
          {.severity = Severity::Warning,
           .rule = "spare-nop",
           .address = copy->address,
           .message = needed == 0 ? "no hazard needs this s_nop"
                                  : fmt::format("this gives {} wait states, where {} would do", has, needed),
           .fix = needed == 0 ? "remove it" : spellNops(needed)});
    }
  }
}

}  // namespace gcnkit::check::hazards
