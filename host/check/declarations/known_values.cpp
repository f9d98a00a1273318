#include "check/declarations/known_values.h"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace gcnkit::check {
namespace {

using enum Arithmetic;
using Kind = Value::Kind;
using Maybe = std::optional<Value>;

// Keeps each step short, however many constants a kernel holds.
constexpr std::size_t kMaxVectorEntries = 48;

constexpr Value kAnyNumber{.most = ~0U};

Maybe number(u64 least, u64 most, bool reachesMost = false) {
  if (least != most && most >= kAnyNumber.most) return std::nullopt;
  return Value{Kind::Number, static_cast<u32>(least), static_cast<u32>(most), reachesMost && least != most};
}

Value asNumber(const Maybe& value) { return value && value->kind == Kind::Number ? *value : kAnyNumber; }

bool reachMost(const Value& a, const Value& b) {
  return (a.reachesMost || a.isExact()) && (b.reachesMost || b.isExact());
}

Maybe add(const Maybe& first, const Value& b) {
  if (first && first->kind == Kind::KernargLow && b.isExact()) {
    return Value{Kind::KernargLow, first->least + b.least, first->least + b.least};
  }
  const Value a = asNumber(first);
  return number(u64{a.least} + b.least, u64{a.most} + b.most, reachMost(a, b));
}

Maybe shiftLeft(const Value& a, const Value& count) {
  if (!count.isExact()) return std::nullopt;
  return number(u64{a.least} << (count.least & 31), u64{a.most} << (count.least & 31), a.reachesMost);
}

Maybe multiply(const Value& a, const Value& b) {
  constexpr u32 kExactIn24Bits = 1 << 23;
  if (std::max(a.most, b.most) >= kExactIn24Bits) return std::nullopt;
  return number(u64{a.least} * b.least, u64{a.most} * b.most, reachMost(a, b));
}

bool keepsAll(const Value& mask, const Value& value) {
  return mask.isExact() && value.most < u64{1} << std::countr_one(mask.least);
}

Maybe bitAnd(const Value& a, const Value& b) {
  if (a.isExact() && b.isExact()) return number(a.least & b.least, a.least & b.least);
  if (keepsAll(a, b)) return number(b.least, b.most, b.reachesMost);
  if (keepsAll(b, a)) return number(a.least, a.most, a.reachesMost);
  return number(0, std::min(a.most, b.most));
}

}  // namespace

Arithmetic arithmeticOf(const Decoded& decoded) {
  // clang-format off
  static const std::unordered_map<std::string_view, Arithmetic> kByName = {
      {"s_mov_b32", Move}, {"s_mov_b64", Move}, {"s_movk_i32", Move}, {"v_mov_b32", Move},
      {"s_add_u32", Add}, {"s_add_i32", Add}, {"s_add_co_u32", Add}, {"s_add_co_i32", Add},
      {"v_add_u32", Add}, {"v_add_co_u32", Add}, {"v_add_nc_u32", Add},
      {"s_addc_u32", AddCarry}, {"s_add_co_ci_u32", AddCarry},
      {"s_lshl_b32", ShiftLeft}, {"v_lshlrev_b32", ShiftLeftReversed}, {"v_lshl_add_u32", ShiftAndAdd},
      {"s_mul_i32", Multiply}, {"v_mul_u32_u24", Multiply}, {"v_mul_lo_u32", Multiply},
      {"s_and_b32", And}, {"v_and_b32", And},
  };
  // clang-format on
  const isa::Instruction& instruction = decoded.instruction;
  const bool modified =
      !instruction.modifiers.empty() ||
      std::ranges::any_of(instruction.operands, [](const auto& one) { return one.negate || one.absolute; });
  const auto found = kByName.find(instruction.mnemonic);
  return modified || found == kByName.end() || decoded.effects.writes.empty() ||
                 decoded.effects.writes[0].operand != 0
             ? Other
             : found->second;
}

void KnownValues::set(unsigned index, Value value) {
  if (index >= isa::kFirstVgpr && (indexing_ || entries_.size() >= kMaxVectorEntries)) return;
  entries_.push_back({index, value});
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
  return number(operand->integer, operand->integer);
}

Maybe KnownValues::compute(const Node& node, Arithmetic arithmetic, unsigned dword) const {
  const auto& operands = node.instruction().operands;
  const auto fromEnd = [&](unsigned back) { return of(&operands[operands.size() - back], dword); };
  const auto numberAt = [&](unsigned back) { return asNumber(fromEnd(back)); };
  switch (arithmetic) {
    case Move: {
      const u32 extended = static_cast<i16>(node.instruction().immediate16());
      return node.name() == "s_movk_i32" ? number(extended, extended) : fromEnd(1);
    }
    case Add: return add(fromEnd(2), numberAt(1));
    case AddCarry: return fromEnd(2) == Value{Kind::KernargHigh} ? fromEnd(2) : std::nullopt;
    case ShiftLeft: return shiftLeft(numberAt(2), numberAt(1));
    case ShiftLeftReversed: return shiftLeft(numberAt(1), numberAt(2));
    case ShiftAndAdd: return add(shiftLeft(numberAt(3), numberAt(2)), numberAt(1));
    case Multiply: return multiply(numberAt(2), numberAt(1));
    case And: return bitAnd(numberAt(2), numberAt(1));
    case Other: break;
  }
  return std::nullopt;
}

void KnownValues::forget(unsigned first, unsigned end) {
  std::erase_if(entries_, [&](const Entry& entry) {
    const bool inside = first <= entry.index && entry.index < end;
    if (inside) known_[entry.index] = false;
    return inside;
  });
}

void KnownValues::step(const Node& node, Arithmetic arithmetic) {
  const isa::Effects& effects = node.effects();
  std::array<Maybe, 2> results;
  for (unsigned dword = 0; arithmetic != Other && dword < effects.writes[0].count; ++dword) {
    results.at(dword) = compute(node, arithmetic, dword);
  }
  for (const isa::Access& write : effects.writes) {
    if (known_.meets(write)) forget(write.first, write.end());
    if (!write.covers(isa::kExec) && !write.covers(isa::kExec + 1)) continue;
    for (Entry& entry : entries_) entry.value.reachesMost = false;
    // Lanes that come back may hold something else.
    const bool widens = effects.pipe == isa::Pipe::ScalarAlu && !node.name().starts_with("s_and_saveexec");
    if (widens) forget(isa::kFirstVgpr, isa::kRegisters);
  }
  if (effects.pipe <= isa::Pipe::ScalarAlu && node.name().starts_with("s_set_gpr_idx_o"))
    indexing_ = node.name().ends_with("_on");
  if (indexing_ || effects.has(isa::Trait::Indexed))
    forget(effects.has(isa::Trait::Indexed) && effects.pipe == isa::Pipe::ScalarAlu ? 0 : isa::kFirstVgpr,
           isa::kRegisters);
  if (node.callsUnknown) forget(0, isa::kRegisters);
  for (unsigned dword = 0; dword < results.size(); ++dword) {
    if (const Maybe& result = results[dword]) set(effects.writes[0].first + dword, *result);
  }
}

bool KnownValues::join(const KnownValues& other) {
  const bool startsIndexing = other.indexing_ && !std::exchange(indexing_, true);
  bool loosened = false;
  for (Entry& entry : entries_) {
    if (!entry.value.reachesMost || other.at(entry.index) == entry.value) continue;
    entry.value.reachesMost = false;
    loosened = true;
  }
  const std::size_t lost = std::erase_if(entries_, [&](const Entry& entry) {
    Maybe theirs = other.at(entry.index);
    if (theirs) theirs->reachesMost = entry.value.reachesMost;
    known_[entry.index] = theirs == entry.value;
    return !known_[entry.index];
  });
  return lost != 0 || loosened || startsIndexing;
}

}  // namespace gcnkit::check
