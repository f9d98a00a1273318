#include "emu/checks/races/load_roles.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "check/graph.h"
#include "check/register_set.h"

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

// What depends on the loaded value, along one path.
struct Dependents {
  RegisterSet registers;
  bool spilled = false;
  bool decided = false;  // a branch

  bool readBy(const isa::Effects& effects, Purpose purpose) const {
    return std::ranges::any_of(
        effects.reads, [&](const Access& read) { return read.purpose == purpose && registers.meets(read); });
  }

  void step(const isa::Effects& effects) {
    decided |= readBy(effects, Purpose::Condition);
    spilled |= mayBeSpill(effects) && readBy(effects, Purpose::Data);
    const bool depends =
        (spilled && mayBeSpill(effects)) || std::ranges::any_of(effects.reads, [&](const Access& read) {
          return read.purpose != Purpose::ActiveLanes && registers.meets(read);
        });
    for (const Access& write : effects.writes) {
      if (depends || !write.partial) registers.assign(write.first, write.end(), depends);
    }
  }
};

// Follows the paths from a load, as far as a barrier.
class Walk {
 public:
  Walk(const check::Graph& graph, const Node& load) : graph_(graph), load_(load), path_{&load} {
    Dependents dependents;
    for (const Access& write : load.effects().writes) dependents.registers.add(write);
    leave(load, dependents);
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
      if (dependents.decided) role.polling = std::max(role.polling, pollingOfLoop());
      return;
    }
    if (node.name().starts_with("s_barrier") || path_.size() == kLongestPath ||
        !visited_.emplace(&node, dependents.decided).second) {
      return;
    }
    const isa::Effects& effects = node.effects();
    if (mayReachLds(effects) && effects.has(Trait::Atomic))
      role.steersAtomic |=
          dependents.decided || dependents.readBy(effects, Purpose::Data) || dependents.registers[isa::kExec];
    if (dependents.decided && node.name() == load_.name()) decidedLoads.insert(&node);
    dependents.step(effects);
    path_.push_back(&node);
    leave(node, dependents);
    path_.pop_back();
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
  std::vector<const Node*> path_;
  std::set<std::pair<const Node*, bool>> visited_;
};

LoadRole roleOf(const check::Graph& graph, u64 address) {
  const auto load = std::ranges::find(graph.nodes(), address, &Node::address);
  if (load == graph.nodes().end()) return {};
  Walk walk(graph, *load);
  // Compilers peel off a loop's first round.
  for (const Node* next : walk.decidedLoads)
    walk.role.polling = std::max(walk.role.polling, Walk(graph, *next).role.polling);
  return walk.role;
}

}  // namespace

LoadRoles::LoadRoles(const CodeObject& object, const Kernel& kernel) : object_(object), kernel_(kernel) {}
LoadRoles::~LoadRoles() = default;

LoadRole LoadRoles::of(u64 address) {
  const std::lock_guard guard(lock_);
  if (!graph_) graph_ = std::make_unique<check::Graph>(object_, kernel_);
  const auto [entry, added] = known_.try_emplace(address);
  if (added) entry->second = roleOf(*graph_, address);
  return entry->second;
}

}  // namespace gcnkit::emu::checks
