#include "emu/checks/proof/proof.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "check/data_flow.h"
#include "check/declarations/values.h"
#include "emu/checks/proof/barriers.h"
#include "emu/checks/proof/mark_flow.h"
#include "emu/lowering.h"

namespace gcnkit::emu::checks {
namespace {

using check::Graph;
using check::Node;
using isa::Trait;

// Past these the guards are cheaper than the proof. Both count the words of CleanLanes.
constexpr std::size_t kWorkOfNode = 20000;
constexpr std::size_t kMostKept = 1 << 23;
// A block that only picks the way for those that meet in it.
constexpr std::size_t kLongestSwitch = 8;

bool canBeFollowed(const Graph& graph) {
  const auto hides = [](const check::Decoded& decoded) {
    return decoded.effects.has(Trait::Indexed) || decoded.effects.has(Trait::ToLds) ||
           decoded.instruction.mnemonic.starts_with("s_set_gpr_idx") ||
           decoded.instruction.mnemonic.starts_with("s_setvskip");
  };
  return !graph.blocks().empty() && graph.hasAllPaths() && std::ranges::none_of(graph.decoded(), hides) &&
         std::ranges::none_of(graph.nodes(),
                              [](const Node& node) { return node.callsUnknown || node.dispatches; });
}

// For each node that moves whole registers to or from a fixed place in scratch, the dword that it starts at.
std::vector<std::optional<u32>> findSpills(const Graph& graph, const KernelDescriptor& descriptor) {
  std::vector<std::optional<u32>> spills(graph.nodes().size());
  bool allKnown = true;
  check::KnownValues entry;
  if (descriptor.privateSegmentBuffer) entry.set(3, {check::Value::Kind::ScratchResource});
  const check::Facts<check::Arithmetic> arithmetic(graph, check::arithmeticOf);
  check::flowForward(
      graph, entry, [&](check::KnownValues& known, const Node& node) { known.step(node, arithmetic[node]); },
      [&](const check::KnownValues& known, const Node& node) {
        const std::optional<isa::MemoryAccess>& access = node.effects().memory;
        if (!access || !check::reachesScratch(known, *access) || access->address != nullptr ||
            access->form != isa::Form::Plain || access->direction == isa::Direction::Atomic)
          return;
        const bool buffer = access->space == isa::Space::Buffer;
        const std::optional<check::Value> base = known.of(buffer ? access->scalarOffset : access->base);
        allKnown &= base && base->isExact();
        if (!base || !allKnown) return;
        const isa::Modifier* offset = node.instruction().findModifier("offset");
        const u32 byte =
            base->least / (buffer ? descriptor.waveSize : 1) + (offset != nullptr ? offset->number() : 0);
        if ((byte | access->bytes) % sizeof(u32) == 0) spills[graph.indexOf(node)] = byte / sizeof(u32);
      });
  if (!allKnown) std::ranges::fill(spills, std::nullopt);
  return spills;
}

class RegisterProof {
 public:
  RegisterProof(const Graph& graph, const Setting& setting, std::span<const std::optional<u32>> spills)
      : graph_(graph),
        facts_(graph,
               [&](const check::Decoded& decoded) {
                 Block unused;
                 return factsOf(Lowering(setting, decoded.instruction, unused));
               }),
        spills_(spills),
        flow_(setting.descriptor.waveSize),
        before_(graph.blocks().size()),
        workLeft_(kWorkOfNode * graph.nodes().size()) {}

  // What is known only shrinks from one visit of a block to the next, so the first failure is final.
  bool holds(const UnitSet& unset, bool allLanesActive) && {
    enter(flow_.atEntry(unset, allLanesActive), 0);
    for (u32 block = 0; !changed_.empty() && !failed_; ++block) {
      const auto next = changed_.lower_bound(block);
      block = changed_.extract(next != changed_.end() ? next : changed_.begin()).value();
      for (auto& [state, successor] : run(*before_[block], block)) pass(state, successor);
    }
    return !failed_;
  }

 private:
  using Ways = std::vector<std::pair<CleanLanes, u32>>;

  Ways run(CleanLanes state, u32 index) {
    const check::Block& block = graph_.blocks()[index];
    for (const Node& node : block.nodes) {
      workLeft_ -= static_cast<i64>(state.words());
      failed_ |= workLeft_ < 0 || !flow_.step(state, node, facts_[node], spills_[graph_.indexOf(node)]);
      if (failed_) return {};
    }
    const Node& last = block.nodes.back();
    const isa::Access* tested = last.effects().read(isa::Purpose::Condition);
    const bool onMask =
        tested != nullptr && tested->first != isa::kScc && last.branchTarget() != last.nextAddress();
    Ways ways;
    for (const u32 successor : block.successors) {
      const bool taken = graph_.blocks()[successor].nodes.front().address != last.nextAddress();
      ways.emplace_back(state, successor);
      if (onMask && !flow_.assume(ways.back().first, tested->first, taken != last.name().ends_with("nz")))
        ways.pop_back();
    }
    return ways;
  }

  // clang lets both sides of a uniform `if` meet, with a flag that sends each on its own way again.
  void pass(const CleanLanes& state, u32 index) {
    const check::Block& block = graph_.blocks()[index];
    if (block.predecessors.size() > 1 && block.nodes.size() <= kLongestSwitch &&
        block.nodes.back().name().starts_with("s_cbranch_vcc")) {
      for (const auto& [after, successor] : run(state, index)) enter(after, successor);
    } else {
      enter(state, index);
    }
  }

  void enter(const CleanLanes& state, u32 index) {
    std::optional<CleanLanes>& before = before_[index];
    if (before && !before->join(state)) return;
    if (!before) failed_ |= (kept_ += before.emplace(state).words()) > kMostKept;
    changed_.insert(index);
  }

  const Graph& graph_;
  check::Facts<Facts> facts_;
  std::span<const std::optional<u32>> spills_;
  MarkFlow flow_;
  std::vector<std::optional<CleanLanes>> before_;
  std::set<u32> changed_;
  i64 workLeft_;
  std::size_t kept_ = 0;
  bool failed_ = false;
};

// A spill's marks are part of the proof. A scalar load is often wider than what the kernel reads of it.
std::unordered_map<u64, u32> listHarmlessLoads(const Graph& graph,
                                               std::span<const std::optional<u32>> spills) {
  std::unordered_map<u64, u32> loads;
  std::vector<check::RegisterSet> needed(graph.blocks().size());  // at the start of each block
  for (bool changed = true; std::exchange(changed, false);) {
    for (const check::Block& block : graph.blocks() | std::views::reverse) {
      check::RegisterSet live;
      for (const u32 successor : block.successors) live |= needed[successor];
      for (const Node& node : block.nodes | std::views::reverse) {
        const isa::Effects& effects = node.effects();
        if (effects.memory && !effects.writes.empty()) {
          u32 harmless = spills[graph.indexOf(node)] ? ~0U : 0;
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

std::optional<Proof> prove(const CodeObject& object, const Kernel& kernel, const Setting& setting,
                           const UnitSet& unset, bool allLanesActive) {
  const Graph graph(object, kernel);
  if (!canBeFollowed(graph) || !finishesLdsBeforeBarriers(graph, setting.target)) return std::nullopt;
  // Only a compiler is sure to reach a spill's place by no other way.
  const bool spillsApart = object.isCompiled() && kernel.descriptor.scratchBytes != 0;
  const auto spills = spillsApart ? findSpills(graph, kernel.descriptor)
                                  : std::vector<std::optional<u32>>(graph.nodes().size());
  try {
    if (!RegisterProof(graph, setting, spills).holds(unset, allLanesActive)) return std::nullopt;
  } catch (const Refusal&) {
    return std::nullopt;
  }
  return Proof{listHarmlessLoads(graph, spills), listEpochs(graph)};
}

}  // namespace

const Proof* Proofs::find(const Setting& setting, const UnitSet& unset, bool allLanesActive) {
  const std::lock_guard guard(lock_);
  const auto [entry, added] = known_.try_emplace({unset, allLanesActive});
  std::optional<Proof>& proof = entry->second;
  if (added) proof = prove(object_, kernel_, setting, unset, allLanesActive);
  return proof ? &*proof : nullptr;
}

}  // namespace gcnkit::emu::checks
