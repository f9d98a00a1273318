#include "emu/checks/races/load_roles.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <set>

#include "check/graph.h"
#include "check/register_set.h"
#include "check/waits/counters.h"

namespace gcnkit::emu::checks {
namespace {

using check::Node;
using check::RegisterSet;
using isa::Access;
using isa::Purpose;
using isa::Trait;
using Polling = LoadRole::Polling;

// Enough for a spin loop at -O0.
constexpr std::size_t kLongestPath = 400;

bool mayReachLds(const isa::Effects& effects) {
  return effects.memory && (effects.pipe == isa::Pipe::Lds || effects.pipe == isa::Pipe::Flat);
}

bool mayBeSpill(const isa::Effects& effects) {
  return effects.has(Trait::Scratch) || effects.has(Trait::Buffer) || effects.pipe == isa::Pipe::Flat;
}

// Whether it adds to, or takes from, the register that it writes.
bool isCounting(const Node& node, const Access& write) {
  const std::string_view operation = node.name().substr(1);
  return (operation.starts_with("_add") || operation.starts_with("_sub")) &&
         std::ranges::find(node.effects().reads, write.first, &Access::first) != node.effects().reads.end();
}

// The body of an `if`: code that a branch jumps over, and that has no way out but the branch's target.
struct Skipped {
  u64 end = 0;
  RegisterSet writes;
  bool spills = false;
};

std::optional<Skipped> skippedBy(const check::Graph& graph, const Node& branch) {
  if (!branch.name().starts_with("s_cbranch") || graph.blocks()[branch.block].successors.size() != 2)
    return std::nullopt;
  Skipped skipped{.end = branch.branchTarget()};
  std::set<u32> seen;
  std::vector<u32> pending = graph.blocks()[branch.block].successors;
  while (!pending.empty()) {
    const u32 index = pending.back();
    pending.pop_back();
    const check::Block& block = graph.blocks()[index];
    const u64 first = block.nodes.front().address;
    if (first <= branch.address || first > skipped.end) return std::nullopt;
    if (first == skipped.end || !seen.insert(index).second) continue;
    if (block.successors.empty()) return std::nullopt;
    for (const Node& node : block.nodes) {
      for (const Access& write : node.effects().writes) skipped.writes.add(write);
      skipped.spills |= mayBeSpill(node.effects());
    }
    pending.insert(pending.end(), block.successors.begin(), block.successors.end());
  }
  return skipped;
}

// What depends on the loaded value, along one path.
struct Dependents {
  RegisterSet registers;
  RegisterSet comparedWith;  // the other side of each comparison
  bool spilled = false;
  bool decided = false;   // a branch
  bool mayLeave = false;  // the loop, by such a branch
  std::optional<Skipped> inside;

  bool readBy(const isa::Effects& effects, Purpose purpose) const {
    return std::ranges::any_of(
        effects.reads, [&](const Access& read) { return read.purpose == purpose && registers.meets(read); });
  }

  void compare(const isa::Effects& effects) {
    const auto depends = [&](const Access& read) {
      return read.purpose != Purpose::ActiveLanes && registers.meets(read);
    };
    if (std::ranges::none_of(effects.reads, depends)) return;
    for (const Access& read : effects.reads) {
      if (read.purpose != Purpose::ActiveLanes && !depends(read)) comparedWith.add(read);
    }
  }

  // An `if` on the value ends no loop, but whatever it sets depends on the value.
  void followBranches(const check::Graph& graph, const Node& node) {
    if (inside && node.address == inside->end) {
      registers |= inside->writes;
      spilled |= inside->spills;
      inside.reset();
    }
    if (inside || !readBy(node.effects(), Purpose::Condition)) return;
    decided = true;
    inside = skippedBy(graph, node);
    mayLeave |= !inside;
  }

  void step(const isa::Effects& effects) {
    spilled |= mayBeSpill(effects) && readBy(effects, Purpose::Data);
    const bool depends =
        (spilled && mayBeSpill(effects)) || std::ranges::any_of(effects.reads, [&](const Access& read) {
          return (decided || read.purpose != Purpose::ActiveLanes) && registers.meets(read);
        });
    for (const Access& write : effects.writes) {
      if (depends || !write.partial) registers.assign(write.first, write.end(), depends);
    }
  }
};

// Follows the paths from a load, as far as a barrier or a node to avoid.
class Walk {
 public:
  Walk(const check::Graph& graph, const Node& load, std::set<const Node*> avoided = {})
      : graph_(graph), load_(load), avoided_(std::move(avoided)), path_{&load} {
    Dependents dependents;
    for (const Access& write : load.effects().writes) dependents.registers.add(write);
    leave(load, dependents);
  }

  // A loop that counts up to the value in every round takes it as a bound, and is not waiting for it.
  Polling polling() const {
    return counting_.empty() ? role.polling : Walk(graph_, load_, counting_).role.polling;
  }

  LoadRole role;
  std::set<const Node*> decidedLoads;  // like this one, and reached after a branch on its value

 private:
  void leave(const Node& node, const Dependents& dependents) {  // NOLINT(misc-no-recursion)
    const check::Block& block = graph_.blocks()[node.block];
    if (&node != &block.nodes.back()) return enter(*(&node + 1), dependents);
    for (const u32 successor : block.successors) enter(graph_.blocks()[successor].nodes.front(), dependents);
  }

  void enter(const Node& node, Dependents dependents) {  // NOLINT(misc-no-recursion)
    if (&node == &load_) {
      if (!dependents.mayLeave) return;
      role.polling = std::max(role.polling, pollingOfLoop());
      findCounting(dependents.comparedWith);
      return;
    }
    if (node.name().starts_with("s_barrier") || path_.size() == kLongestPath || avoided_.contains(&node) ||
        !visited_.emplace(&node, dependents.decided + dependents.mayLeave).second) {
      return;
    }
    const isa::Effects& effects = node.effects();
    if (mayReachLds(effects) && effects.has(Trait::Atomic))
      role.steersAtomic |=
          dependents.decided || dependents.readBy(effects, Purpose::Data) || dependents.registers[isa::kExec];
    if (dependents.decided && node.name() == load_.name()) decidedLoads.insert(&node);
    dependents.followBranches(graph_, node);
    if (node.name().substr(1).starts_with("_cmp")) dependents.compare(effects);
    dependents.step(effects);
    path_.push_back(&node);
    leave(node, dependents);
    path_.pop_back();
  }

  // A register that the loop also sets afresh is a temporary, and no counter.
  void findCounting(RegisterSet counters) {
    for (const Node* node : path_) {
      for (const Access& write : node->effects().writes) {
        if (!isCounting(*node, write)) counters.assign(write.first, write.end(), false);
      }
    }
    for (const Node* node : path_) {
      if (std::ranges::any_of(node->effects().writes,
                              [&](const Access& write) { return counters.meets(write); }))
        counting_.insert(node);
    }
  }

  // The address must follow from registers that the loop leaves alone, or from what it has spilled.
  Polling pollingOfLoop() const {
    bool reloaded = false;
    RegisterSet needed;
    RegisterSet written;
    for (const Access& read : load_.effects().reads) {
      if (read.purpose == Purpose::Address) needed.add(read);
    }
    for (const Node* node : path_ | std::views::reverse) {
      const isa::Effects& effects = node->effects();
      const bool feeds =
          std::ranges::any_of(effects.writes, [&](const Access& write) { return needed.meets(write); });
      if (feeds && (effects.pipe == isa::Pipe::Lds || node == &load_)) return Polling::Never;
      for (const Access& write : effects.writes) {
        written.add(write);
        needed.assign(write.first, write.end(), false);
      }
      reloaded |= feeds && mayBeSpill(effects);
      if (!feeds || mayBeSpill(effects) || node->name() == "v_readlane_b32") continue;
      for (const Access& read : effects.reads) {
        if (read.purpose != Purpose::ActiveLanes) needed.add(read);
      }
    }
    return (needed & written).any() ? Polling::Never : reloaded ? Polling::IfUniform : Polling::Always;
  }

  const check::Graph& graph_;
  const Node& load_;
  std::set<const Node*> avoided_;
  std::set<const Node*> counting_;
  std::vector<const Node*> path_;
  std::set<std::pair<const Node*, int>> visited_;
};

u64 findEarlyUse(const check::Graph& graph, const Target& target, const Node& load) {
  const check::Counters counters(target);
  RegisterSet result;
  for (const Access& write : load.effects().writes) result.add(write);
  const auto meetsResult = [&](const Access& access) { return result.meets(access); };
  std::set<u32> seen;
  for (std::vector<const Node*> ahead{&load}; !ahead.empty();) {
    const Node* last = ahead.back();
    ahead.pop_back();
    const auto reach = [&](const Node& node) {
      if (counters.useBy(*node.decoded).wait[check::Counter::Lds] != 0 &&
          std::ranges::none_of(node.effects().writes, meetsResult))
        ahead.push_back(&node);
      return std::ranges::any_of(node.effects().reads, meetsResult);
    };
    const check::Block& block = graph.blocks()[last->block];
    if (last != &block.nodes.back()) {
      if (reach(last[1])) return last[1].address;
      continue;
    }
    for (const u32 successor : block.successors) {
      const Node& first = graph.blocks()[successor].nodes.front();
      if (seen.insert(successor).second && reach(first)) return first.address;
    }
  }
  return 0;
}

LoadRole roleOf(const check::Graph& graph, const Target& target, u64 address) {
  const auto load = std::ranges::find(graph.nodes(), address, &Node::address);
  if (load == graph.nodes().end()) return {};
  Walk walk(graph, *load);
  walk.role.polling = walk.polling();
  // Compilers peel off a loop's first round.
  for (const Node* next : walk.decidedLoads)
    walk.role.polling = std::max(walk.role.polling, Walk(graph, *next).polling());
  if (load->effects().pipe == isa::Pipe::Flat) walk.role.earlyUse = findEarlyUse(graph, target, *load);
  return walk.role;
}

}  // namespace

LoadRoles::LoadRoles(const CodeObject& object, const Kernel& kernel) : object_(object), kernel_(kernel) {}
LoadRoles::~LoadRoles() = default;

LoadRole LoadRoles::of(u64 address) {
  const std::lock_guard guard(lock_);
  if (!graph_) graph_ = std::make_unique<check::Graph>(object_, kernel_);
  const auto [entry, added] = known_.try_emplace(address);
  if (added) entry->second = roleOf(*graph_, *object_.targetId().target, address);
  return entry->second;
}

}  // namespace gcnkit::emu::checks
