#include "check/declarations/arithmetic.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace gcnkit::check {
namespace {

using Kind = Value::Kind;
using Maybe = std::optional<Value>;

constexpr Value kAnyNumber{.most = ~0U};

Maybe number(u64 least, u64 most, bool reachesMost = false) {
  if (least != most && most >= kAnyNumber.most) return std::nullopt;
  return Value{Kind::Number, static_cast<u32>(least), static_cast<u32>(most), reachesMost && least != most};
}

Value asNumber(const Maybe& value) { return value && value->kind == Kind::Number ? *value : kAnyNumber; }

bool reachMost(const Value& a, const Value& b) {
  return (a.reachesMost || a.isExact()) && (b.reachesMost || b.isExact());
}

Maybe add(const Maybe& first, const Maybe& second) {
  if (second && second->kind == Kind::KernargLow)
    return first && first->isExact() ? add(second, first) : std::nullopt;
  const Value a = asNumber(first);
  const Value b = asNumber(second);
  if (first && first->kind == Kind::KernargLow && b.isExact())
    return Value{Kind::KernargLow, first->least + b.least, first->least + b.least};
  return number(u64{a.least} + b.least, u64{a.most} + b.most, reachMost(a, b));
}

// The arguments are taken not to lie across a 4 GB boundary.
Maybe addHighWord(const Sources& in) {
  return in.secondLast == Value{Kind::KernargHigh} ? in.secondLast : std::nullopt;
}

Maybe addToPointer(const Sources& in) {
  return in.secondLast && in.secondLast->kind == Kind::KernargLow ? add(in.secondLast, in.last)
                                                                  : addHighWord(in);
}

Maybe shiftLeft(const Maybe& value, const Maybe& count) {
  if (!count || !count->isExact()) return std::nullopt;
  const Value a = asNumber(value);
  return number(u64{a.least} << (count->least & 31), u64{a.most} << (count->least & 31), a.reachesMost);
}

Maybe shiftRight(const Maybe& value, const Maybe& count) {
  if (!count || !count->isExact()) return std::nullopt;
  const Value a = asNumber(value);
  return number(a.least >> (count->least & 31), a.most >> (count->least & 31), a.reachesMost);
}

Maybe multiply(const Maybe& first, const Maybe& second) {
  constexpr u32 kExactIn24Bits = 1 << 23;
  const Value a = asNumber(first);
  const Value b = asNumber(second);
  if (std::max(a.most, b.most) >= kExactIn24Bits) return std::nullopt;
  return number(u64{a.least} * b.least, u64{a.most} * b.most, reachMost(a, b));
}

bool keepsAll(const Value& mask, const Value& value) {
  return mask.isExact() && value.most < u64{1} << std::countr_one(mask.least);
}

Maybe bitAnd(const Maybe& first, const Maybe& second) {
  const Value a = asNumber(first);
  const Value b = asNumber(second);
  if (a.isExact() && b.isExact()) return Value::exactly(a.least & b.least);
  if (keepsAll(a, b)) return number(b.least, b.most, b.reachesMost);
  if (keepsAll(b, a)) return number(a.least, a.most, a.reachesMost);
  return number(0, std::min(a.most, b.most));
}

Maybe bitOr(const Maybe& first, const Maybe& second) {
  const Value a = asNumber(first);
  const Value b = asNumber(second);
  if (a.isExact() && b.isExact()) return Value::exactly(a.least | b.least);
  return number(std::max(a.least, b.least), u64{a.most} + b.most);
}

Maybe bitField(const Sources& in) {
  if (!in.last || !in.last->isExact()) return std::nullopt;
  return bitAnd(shiftRight(in.thirdLast, in.secondLast), Value::exactly((1U << (in.last->least & 31)) - 1));
}

Maybe move(const Sources& in) { return in.last; }
Maybe countLanes(const Sources& in) { return add(Value{.most = 32}, in.last); }

template <auto operation>
Maybe plain(const Sources& in) {
  return operation(in.secondLast, in.last);
}
template <auto operation>
Maybe reversed(const Sources& in) {
  return operation(in.last, in.secondLast);
}
template <auto first, auto then>
Maybe fused(const Sources& in) {
  return then(first(in.thirdLast, in.secondLast), in.last);
}

}  // namespace

Arithmetic arithmeticOf(const Decoded& decoded) {
  // clang-format off
  static const std::unordered_map<std::string_view, Arithmetic> kByName = {
      {"s_mov_b32", move}, {"s_mov_b64", move}, {"s_movk_i32", move}, {"v_mov_b32", move},
      {"s_add_u32", plain<add>}, {"s_add_i32", plain<add>}, {"s_add_co_u32", plain<add>}, {"s_add_co_i32", plain<add>},
      {"v_add_u32", plain<add>}, {"v_add_co_u32", plain<add>}, {"v_add_nc_u32", plain<add>},
      {"s_addc_u32", addHighWord}, {"s_add_co_ci_u32", addHighWord}, {"s_add_nc_u64", addToPointer},
      {"s_lshl_b32", plain<shiftLeft>}, {"v_lshlrev_b32", reversed<shiftLeft>},
      {"s_lshr_b32", plain<shiftRight>}, {"v_lshrrev_b32", reversed<shiftRight>},
      {"s_mul_i32", plain<multiply>}, {"v_mul_lo_u32", plain<multiply>},
      {"v_mul_u32_u24", plain<multiply>}, {"v_mul_i32_i24", plain<multiply>},
      {"s_and_b32", plain<bitAnd>}, {"v_and_b32", plain<bitAnd>}, {"s_or_b32", plain<bitOr>}, {"v_or_b32", plain<bitOr>},
      {"v_lshl_add_u32", fused<shiftLeft, add>}, {"v_lshl_or_b32", fused<shiftLeft, bitOr>},
      {"v_add_lshl_u32", fused<add, shiftLeft>}, {"v_add3_u32", fused<add, add>},
      {"v_mad_u32_u24", fused<multiply, add>}, {"v_mad_i32_i24", fused<multiply, add>},
      {"v_bfe_u32", bitField}, {"v_mbcnt_lo_u32_b32", countLanes}, {"v_mbcnt_hi_u32_b32", countLanes},
  };
  // clang-format on
  const isa::Instruction& instruction = decoded.instruction;
  const auto found = kByName.find(instruction.mnemonic);
  const bool modified =
      !instruction.modifiers.empty() ||
      std::ranges::any_of(instruction.operands, [](const auto& one) { return one.negate || one.absolute; });
  const bool hasResult = !decoded.effects.writes.empty() && decoded.effects.writes[0].operand == 0;
  return found != kByName.end() && !modified && hasResult ? found->second : nullptr;
}

}  // namespace gcnkit::check
