#include "check/indexing.h"

#include <algorithm>

#include "check/data_flow.h"
#include "check/declarations/known_values.h"

namespace gcnkit::check {
namespace {

using isa::Access;

// An index, and the operands that it moves.
struct Shift {
  static constexpr unsigned kFirstSource = 1;  // and a bit each for the second and the third
  static constexpr unsigned kResult = 8;

  u32 index = 0;
  unsigned operands = 0;

  bool operator==(const Shift&) const = default;
};

struct State {
  KnownValues known;
  Shift mode;  // of s_set_gpr_idx_on; none where it is off or not known

  bool join(const State& other) {
    const bool changed = mode != other.mode && std::exchange(mode, {}) != Shift{};
    return known.join(other.known) || changed;
  }
};

bool indexes(const Decoded& decoded) {
  return decoded.effects.has(isa::Trait::Indexed) || decoded.instruction.mnemonic == "s_set_gpr_idx_on";
}

Shift shiftBy(const std::optional<Value>& index, unsigned operands) {
  return index && index->isExact() ? Shift{index->least, operands} : Shift{};
}

Shift modeAfter(const State& state, const Node& node) {
  const isa::Instruction& instruction = node.instruction();
  if (node.name() == "s_set_gpr_idx_on")
    return shiftBy(state.known.of(instruction.operands.data()), instruction.words[0] >> 8 & 15);
  const bool writesM0 =
      std::ranges::any_of(node.effects().writes, [](const Access& write) { return write.covers(isa::kM0); });
  const bool ends = writesM0 || node.callsUnknown || node.name() == "s_set_gpr_idx_off";
  return ends ? Shift{} : state.mode;
}

Shift shiftOf(const State& state, const Node& node) {
  const isa::Effects& effects = node.effects();
  const std::string_view form = node.name().substr(2);
  const std::optional<Value> m0 = state.known.at(isa::kM0);
  if (form.starts_with("movrels_b")) return shiftBy(m0, Shift::kFirstSource);
  if (form.starts_with("movreld_b")) return shiftBy(m0, Shift::kResult);
  if (form.starts_with("movrelsd_b")) return shiftBy(m0, Shift::kFirstSource | Shift::kResult);
  const bool plain = effects.pipe == isa::Pipe::VectorAlu && !effects.has(isa::Trait::Matrix) &&
                     !effects.has(isa::Trait::CrossLane) &&
                     effects.read(isa::Purpose::Accumulator) == nullptr;
  return plain ? state.mode : Shift{};
}

// Nothing if a register would leave its file, which is for the run-time checks to report.
std::optional<isa::Effects> shifted(isa::Effects effects, const Shift& shift) {
  const bool scalar = effects.pipe == isa::Pipe::ScalarAlu;
  const u64 end = scalar ? isa::kVcc : isa::kFirstAgpr;
  const int results =
      std::ranges::count_if(effects.writes, [](const Access& write) { return write.operand >= 0; });
  bool fits = true;
  const auto move = [&](Access& access, unsigned operand) {
    if ((shift.operands & operand) == 0 || access.isScalar() != scalar) return;
    fits &= access.end() + u64{shift.index} <= end;
    access.first += shift.index;
  };
  for (Access& write : effects.writes) move(write, write.operand == 0 ? Shift::kResult : 0);
  for (Access& read : effects.reads) {
    const int source = read.operand - results;
    move(read, source >= 0 && source < 3 ? Shift::kFirstSource << source : 0);
  }
  return fits ? std::optional(std::move(effects)) : std::nullopt;
}

}  // namespace

std::vector<std::pair<std::size_t, isa::Effects>> resolveIndexing(const Graph& graph) {
  std::vector<std::pair<std::size_t, isa::Effects>> resolved;
  if (std::ranges::none_of(graph.decoded(), indexes)) return resolved;
  const Facts<Arithmetic> arithmetic(graph, arithmeticOf);
  const auto step = [&](State& state, const Node& node) {
    state.mode = modeAfter(state, node);
    state.known.step(node, arithmetic[node]);
  };
  flowForward(graph, State{}, step, [&](const State& state, const Node& node) {
    const Shift shift = shiftOf(state, node);
    if (shift.index == 0) return;
    if (auto effects = shifted(node.effects(), shift))
      resolved.emplace_back(graph.indexOf(node), std::move(*effects));
  });
  return resolved;
}

}  // namespace gcnkit::check
