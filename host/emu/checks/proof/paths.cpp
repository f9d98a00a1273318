#include "emu/checks/proof/paths.h"

#include "check/data_flow.h"
#include "check/declarations/values.h"
#include "emu/lower/control.h"

namespace gcnkit::emu::checks {
namespace {

using check::Node;

constexpr i64 kWorkOfNode = 20000;
constexpr i64 kRoom = 1 << 23;
// Of a block that only picks the way for those that meet in it.
constexpr std::size_t kLongestSwitch = 8;

Facts describe(const Setting& setting, const isa::Instruction& instruction) {
  Block unused;
  return factsOf(Lowering(setting, instruction, unused));
}

// The same place in each lane's scratch, counted in bytes.
std::optional<u32> scratchOffset(const check::KnownValues& known, const Node& node,
                                 const isa::MemoryAccess& access, unsigned waveSize) {
  const bool buffer = access.space == isa::Space::Buffer;
  const std::optional<check::Value> base = known.of(buffer ? access.scalarOffset : access.base);
  if (!base || !base->isExact()) return std::nullopt;
  const isa::Modifier* offset = node.instruction().findModifier("offset");
  return base->least / (buffer ? waveSize : 1) + (offset != nullptr ? offset->number() : 0);
}

}  // namespace

Code::Code(const CodeObject& object, const Kernel& kernel, const Setting& setting, const check::Graph& graph)
    : descriptor(kernel.descriptor),
      graph(graph),
      facts(graph, [&](const check::Decoded& decoded) { return describe(setting, decoded.instruction); }),
      places(graph.nodes().size()) {
  // Only a compiler is sure to reach a spill's place by no other way.
  bool knowsSpills = object.isCompiled();
  const check::Facts<check::Arithmetic> arithmetic(graph, check::arithmeticOf);
  check::flowForward(
      graph, check::Values::atEntry({object, kernel, setting.target, {}, graph}).known,
      [&](check::KnownValues& known, const Node& node) { known.step(node, arithmetic[node]); },
      [&](const check::KnownValues& known, const Node& node) {
        const std::optional<isa::MemoryAccess>& access = node.effects().memory;
        if (!access || access->direction == isa::Direction::Atomic) return;
        Place& place = places[graph.indexOf(node)];
        place.arguments = check::argumentOffset(known, node).has_value();
        if (!check::reachesScratch(known, *access) || access->address != nullptr ||
            access->form != isa::Form::Plain)
          return;
        const std::optional<u32> offset = scratchOffset(known, node, *access, descriptor.waveSize);
        knowsSpills &= offset.has_value();
        if (offset && (*offset | access->bytes) % sizeof(u32) == 0) place.spill = *offset / sizeof(u32);
      });
  for (Place& place : places) {
    if (!knowsSpills) place.spill.reset();
  }
}

u32 modeBitsSetBy(const isa::Instruction& instruction) {
  constexpr u32 kMode = 1;
  const std::string_view name = instruction.mnemonic;
  if (name == "s_round_mode") return 0x0f;
  if (name == "s_denorm_mode") return 0xf0;
  if (name == "s_setvskip") return kModeSkipVector;
  if (name.starts_with("s_set_gpr_idx")) return kModeGprIndex;
  if (!name.starts_with("s_setreg_")) return 0;
  const u32 field = instruction.immediate16();
  return (field & 63) == kMode ? ~0U >> (31 - (field >> 11)) << (field >> 6 & 31) : 0;
}

Paths::Paths(const Code& code, Step step)
    : graph_(code.graph),
      step_(std::move(step)),
      flow_(code.descriptor.waveSize),
      before_(graph_.blocks().size()),
      workLeft_(kWorkOfNode * std::ssize(graph_.nodes())),
      roomLeft_(kRoom) {}

bool Paths::follow(const UnitSet& unset, bool allLanesActive) {
  enter(flow_.atEntry(unset, allLanesActive), 0);
  for (u32 block = 0; !changed_.empty() && !failed_; ++block) {
    const auto next = changed_.lower_bound(block);
    block = changed_.extract(next != changed_.end() ? next : changed_.begin()).value();
    const std::optional<CleanLanes>& before = before_[block];
    if (!before) continue;
    for (const auto& [state, successor] : run(*before, block)) pass(state, successor);
  }
  return !failed_;
}

std::vector<std::pair<CleanLanes, u32>> Paths::run(CleanLanes state, u32 index) {
  const check::Block& block = graph_.blocks()[index];
  flow_.use(state);
  for (const Node& node : block.nodes) {
    workLeft_ -= static_cast<i64>(state.words());
    failed_ |= workLeft_ < 0 || !step_(flow_, node);
    if (failed_) return {};
  }
  flow_.settle();
  const Node& last = block.nodes.back();
  const isa::Access* tested = last.effects().read(isa::Purpose::Condition);
  const bool onMask =
      tested != nullptr && tested->first != isa::kScc && last.branchTarget() != last.nextAddress();
  std::vector<std::pair<CleanLanes, u32>> ways;
  for (const u32 successor : block.successors) {
    const bool taken = graph_.blocks()[successor].nodes.front().address != last.nextAddress();
    ways.emplace_back(state, successor);
    if (onMask && !flow_.assume(ways.back().first, tested->first, taken != last.name().ends_with("nz")))
      ways.pop_back();
  }
  return ways;
}

// clang lets both sides of a uniform `if` meet, with a flag that sends each on its own way again.
void Paths::pass(const CleanLanes& state, u32 index) {
  const check::Block& block = graph_.blocks()[index];
  if (block.predecessors.size() > 1 && block.nodes.size() <= kLongestSwitch &&
      block.nodes.back().name().starts_with("s_cbranch_vcc")) {
    for (const auto& [after, successor] : run(state, index)) enter(after, successor);
  } else {
    enter(state, index);
  }
}

void Paths::enter(const CleanLanes& state, u32 index) {
  std::optional<CleanLanes>& before = before_[index];
  if (before && !before->join(state)) return;
  if (!before) failed_ |= (roomLeft_ -= static_cast<i64>(before.emplace(state).words())) < 0;
  changed_.insert(index);
}

}  // namespace gcnkit::emu::checks
