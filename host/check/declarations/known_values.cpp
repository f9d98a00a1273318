#include "check/declarations/known_values.h"

#include <algorithm>
#include <utility>

namespace gcnkit::check {
namespace {

using Maybe = std::optional<Value>;

// Keeps each step short, however many constants a kernel holds.
constexpr std::size_t kMaxVectorEntries = 48;

}  // namespace

void KnownValues::set(unsigned index, Value value) {
  const bool vector = index >= isa::kFirstVgpr;
  if (vector && (indexing_ || entries_.size() >= kMaxVectorEntries)) return;
  entries_.push_back({index, value, !vector || !masked_});
  known_[index] = true;
}

Maybe KnownValues::at(unsigned index) const {
  if (index >= isa::kRegisters || !known_[index]) return std::nullopt;
  return std::ranges::find(entries_, index, &Entry::index)->value;
}

Maybe KnownValues::of(const isa::Operand* operand, unsigned dword) const {
  if (operand == nullptr || operand->kind == isa::OperandKind::Null) return Value{};
  if (operand->kind == isa::OperandKind::Sgpr) return at(operand->index + dword);
  if (operand->kind == isa::OperandKind::Vgpr) return at(isa::kFirstVgpr + operand->index + dword);
  if (!operand->isConstant() || operand->kind == isa::OperandKind::Float || dword != 0) return std::nullopt;
  return Value::exactly(operand->integer);
}

Sources KnownValues::sourcesOf(const Node& node, unsigned dword) const {
  const isa::Instruction& instruction = node.instruction();
  if (node.name() == "s_movk_i32")
    return {.last = Value::exactly(static_cast<i16>(instruction.immediate16()))};
  const std::size_t count = instruction.operands.size();
  const auto fromEnd = [&](unsigned back) {
    return back < count ? of(&instruction.operands[count - back], dword) : std::nullopt;
  };
  return {fromEnd(3), fromEnd(2), fromEnd(1)};
}

template <class Predicate>
bool KnownValues::forgetIf(Predicate isLost) {
  return std::erase_if(entries_, [&](const Entry& entry) {
           const bool lost = isLost(entry);
           if (lost) known_[entry.index] = false;
           return lost;
         }) != 0;
}

void KnownValues::forget(unsigned first, unsigned end) {
  forgetIf([&](const Entry& entry) { return first <= entry.index && entry.index < end; });
}

void KnownValues::changeLanes(const Node& node) {
  masked_ = true;
  for (Entry& entry : entries_) entry.value.reachesMost = false;
  // Lanes that come back may hold something else.
  const bool widens =
      node.effects().pipe == isa::Pipe::ScalarAlu && !node.name().starts_with("s_and_saveexec");
  if (widens) forgetIf([](const Entry& entry) { return !entry.inAllLanes; });
}

void KnownValues::step(const Node& node, Arithmetic arithmetic) {
  const isa::Effects& effects = node.effects();
  std::array<Maybe, 2> results;
  for (unsigned dword = 0; arithmetic != nullptr && dword < effects.writes[0].count; ++dword)
    results.at(dword) = arithmetic(sourcesOf(node, dword));
  for (const isa::Access& write : effects.writes) {
    if (known_.meets(write)) forget(write.first, write.end());
    if (write.first / 2 == isa::kExec / 2) changeLanes(node);
  }
  if (effects.pipe <= isa::Pipe::ScalarAlu && node.name().starts_with("s_set_gpr_idx_o"))
    indexing_ = node.name().ends_with("_on");
  const bool indexed = effects.has(isa::Trait::Indexed);
  if (indexed && effects.pipe == isa::Pipe::ScalarAlu) forget(0, isa::kM0);
  if (indexed || indexing_) forget(isa::kFirstVgpr, isa::kRegisters);
  if (node.callsUnknown) forget(0, isa::kRegisters);
  for (unsigned dword = 0; dword < results.size(); ++dword) {
    if (const Maybe& result = results[dword]) set(effects.writes[0].first + dword, *result);
  }
}

bool KnownValues::join(const KnownValues& other) {
  bool changed = other.indexing_ && !std::exchange(indexing_, true);
  changed |= other.masked_ && !std::exchange(masked_, true);
  for (Entry& ours : entries_) {
    if (!other.known_[ours.index]) continue;
    Entry theirs = *std::ranges::find(other.entries_, ours.index, &Entry::index);
    changed |= !theirs.inAllLanes && std::exchange(ours.inAllLanes, false);
    changed |= !theirs.value.reachesMost && std::exchange(ours.value.reachesMost, false);
    theirs.value.reachesMost = ours.value.reachesMost;
    known_[ours.index] = theirs.value == ours.value;
  }
  return forgetIf([&](const Entry& ours) { return !known_[ours.index] || !other.known_[ours.index]; }) ||
         changed;
}

}  // namespace gcnkit::check
