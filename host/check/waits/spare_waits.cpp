#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "check/data_flow.h"
#include "check/rules.h"
#include "check/waits/scoreboard.h"

// Each load is credited to the first wait that covers it, so all the advice can be taken together.
namespace gcnkit::check {
namespace {

using isa::Trait;

// Something that a wait saw finish, and that nothing has depended on since.
struct Credit {
  enum class Kind : u8 { Result, Accesses, Stores };
  Kind kind;
  u8 limit;  // that the wait needs in order to cover it
  const Node* wait;
  Pending pending;  // but for a Result, only its counter

  bool sameAs(const Credit& other) const {
    return wait == other.wait && kind == other.kind && pending.sameSlot(other.pending);
  }
};

struct Traffic {
  u8 most = 0;  // in flight on any path
  bool stores = false;
};

// Past this many credits the oldest counts as needed, which keeps the time linear.
constexpr std::size_t kMaxCredits = 256;

using Needs = std::map<u64, Wait>;  // by the wait's address

struct Ledger {
  Scoreboard scoreboard;
  std::vector<Credit> credits;
  std::array<Traffic, kCounters> traffic;

  bool add(const Credit& credit) {
    const auto found =
        std::ranges::find_if(credits, [&](const Credit& other) { return other.sameAs(credit); });
    if (found == credits.end()) {
      credits.push_back(credit);
      return true;
    }
    return std::exchange(found->limit, std::min(found->limit, credit.limit)) > credit.limit;
  }

  bool join(const Ledger& other) {
    bool changed = scoreboard.join(other.scoreboard);
    for (const Credit& credit : other.credits) changed |= add(credit);
    for (unsigned counter = 0; counter < kCounters; ++counter) {
      const Traffic theirs = other.traffic[counter];
      Traffic& ours = traffic[counter];
      changed |= theirs.most > ours.most || (theirs.stores && !ours.stores);
      ours = {std::max(ours.most, theirs.most), ours.stores || theirs.stores};
    }
    return changed;
  }

  void creditWait(const Node& node, const Wait& wait) {
    for (const Pending& pending : scoreboard.pending()) {
      if (pending.isCoveredBy(wait)) add({Credit::Kind::Result, pending.weakestWait(), &node, pending});
    }
    for (unsigned index = 0; index < kCounters; ++index) {
      const u8 limit = wait.limits[index];
      if (traffic[index].most <= limit) continue;
      const Pending onCounter{.event = {static_cast<Counter>(index), false}};
      add({traffic[index].stores ? Credit::Kind::Stores : Credit::Kind::Accesses, limit, &node, onCounter});
      traffic[index] = {limit, traffic[index].stores && limit != 0};
    }
  }

  void step(const WaitModel& model, const Node& node, Needs& needs) {
    const CounterUse& use = model.uses[node];
    const isa::Effects& effects = node.effects();
    std::size_t left = credits.size();
    std::erase_if(credits, [&](const Credit& credit) {
      const bool depends = credit.kind == Credit::Kind::Result
                               ? model.conflict(credit.pending, node) != nullptr
                               : use.orders || effects.has(Trait::ToLds) ||
                                     (credit.kind == Credit::Kind::Stores && effects.isMemory());
      const bool needed =
          depends || left-- > kMaxCredits || node.callsUnknown || effects.flow == isa::Flow::Jump;
      if (needed) needs[credit.wait->address].tighten(credit.pending.event.counter, credit.limit);
      return needed;
    });
    if (use.wait.waits()) creditWait(node, use.wait);
    for (const Event& event : use.counted()) {
      Traffic& one = traffic[static_cast<unsigned>(event.counter)];
      one.most = std::min<u8>(one.most + 1, model.counters.capacity(event.counter));
      one.stores |= effects.has(Trait::Store) || effects.has(Trait::ToLds) || use.orders;
    }
    scoreboard.step(model, node);
  }
};

}  // namespace

void checkSpareWaits(const Subject& subject, Findings& findings) {
  if (!subject.options.pedantic || !subject.graph.hasAllPaths()) return;
  if (std::ranges::any_of(subject.graph.decoded(), usesGds)) return;  // the advice would leave out expcnt
  const WaitModel model(subject);
  Needs needs;
  flowForward(
      subject.graph, Ledger{}, [&](Ledger& ledger, const Node& node) { ledger.step(model, node, needs); },
      [](const Ledger&, const Node&) {});

  std::map<std::string, Wait> byStatement;
  std::vector<std::pair<const Node*, const Wait*>> waits;
  for (const Node& node : subject.graph.nodes()) {
    // A function's callers may be in other kernels.
    if (!model.uses[node].wait.waits() || node.inCallee) continue;
    Wait& enough = byStatement[subject.statementOf(node)];
    enough.tighten(needs[node.address]);
    waits.emplace_back(&node, &enough);
  }
  for (const auto& [wait, needed] : waits) {
    const Node& node = *wait;
    const Wait& enough = *needed;
    if (enough.limits == model.uses[node].wait.limits) continue;
    findings.push_back({.severity = Severity::Warning,
                        .rule = "spare-wait",
                        .address = node.address,
                        .message = enough.waits() ? "this wait is stronger than it needs to be"
                                                  : "nothing depends on this wait",
                        .fix = enough.waits() ? model.counters.spell(enough) : "remove it"});
  }
}

}  // namespace gcnkit::check
