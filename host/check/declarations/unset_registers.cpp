#include "check/declarations/unset_registers.h"

#include <algorithm>
#include <utility>

namespace gcnkit::check {

using isa::Access;
using isa::Purpose;
using isa::Trait;

Spread spreadOf(const Decoded& decoded) {
  const isa::Effects& effects = decoded.effects;
  const std::string_view name = decoded.instruction.mnemonic;
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(
        parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
  };
  if (effects.pipe == isa::Pipe::Lds && effects.has(Trait::CrossLane)) return Spread::AnySource;
  if ((effects.pipe != isa::Pipe::ScalarAlu && effects.pipe != isa::Pipe::VectorAlu) ||
      effects.has(Trait::Indexed)) {
    return Spread::None;
  }
  if (name == "s_mov_b64" || name == "v_mov_b64") return Spread::EachDword;
  if (name == "s_and_b64" || name == "s_and_saveexec_b64") return Spread::EachHalf;
  if (name == "s_cmp_eq_u64" || name == "s_cmp_lg_u64" || name.starts_with("s_bcnt")) return Spread::AnyDword;
  if (effects.has(Trait::Matrix)) return Spread::Matrix;
  if (has({"v_add_f64", "v_mul_f64", "v_fma_f64", "v_fmac_f64", "_f32_f64"})) return Spread::AnyDword;
  const auto& operands = decoded.instruction.operands;
  const auto shiftsLittle = [&](unsigned count) {
    return operands[count].kind == isa::OperandKind::Integer && operands[count].integer < 32 &&
           operands[count].integer >= 0;
  };
  if (has({"v_mad_u64_u32", "v_mad_i64_i32", "v_mad_co_", "v_lshl_add_u64", "s_add_nc_u64"}) ||
      (name == "v_lshlrev_b64" && shiftsLittle(1)) || (name == "s_lshl_b64" && shiftsLittle(2))) {
    return Spread::Upwards;
  }
  // A loop adds lanes in this way to a mask that starts unset.
  const bool gathersLanes = has({"s_andn2_b", "s_and_not1_b", "s_or_b"}) &&
                            std::ranges::none_of(operands, &isa::Operand::isConstant) &&
                            operands[0].index != isa::kExec;
  const bool packs = has({"pack_", "_pk_"}) && (!name.starts_with("v_pk_") || name == "v_pk_mov_b32");
  const bool chooses =
      gathersLanes || packs ||
      has({"cndmask", "cselect", "cmov", "v_perm_", "v_bfi_", "v_alignb", "_swap", "bitset"});
  return chooses ? Spread::AllSources : Spread::AnySource;
}

void UnsetRegisters::markSet(unsigned first, unsigned count) {
  unset_.assign(first, std::min(first + count, isa::kRegisters), false);
  if (!derived_.empty())
    std::erase_if(derived_, [&](const Derived& derived) { return !unset_[derived.index]; });
}

void UnsetRegisters::markUnset(unsigned index, const Origin& origin) {
  markSet(index, 1);
  unset_[index] = true;
  derived_.push_back({index, origin});
}

std::optional<unsigned> UnsetRegisters::firstIn(const Access& access) const {
  for (unsigned index = access.first; index < access.end(); ++index) {
    if (unset_[index]) return index;
  }
  return std::nullopt;
}

UnsetRegisters::Origin UnsetRegisters::originOf(unsigned index) const {
  const auto found = std::ranges::find(derived_, index, &Derived::index);
  return found != derived_.end() ? found->origin : Origin{index};
}

std::optional<unsigned> UnsetRegisters::firstThatMatters(const Access& read, Spread spread,
                                                         const Access& write, unsigned dword) const {
  const auto ifUnset = [&](unsigned index) { return unset_[index] ? std::optional(index) : std::nullopt; };
  if (spread == Spread::EachDword) return ifUnset(read.first + dword);
  if (spread == Spread::AnyDword) return firstIn(read);
  if (spread == Spread::Matrix && read.purpose == Purpose::Accumulator && read.count == write.count)
    return ifUnset(read.first + dword);
  if (spread == Spread::Upwards && write.purpose == Purpose::Result)
    return firstIn({.first = read.first, .count = std::min<u8>(read.count, dword + 1)});
  if (allLanesActive_ && read.purpose == Purpose::Mask) return firstIn(read);
  if (allLanesActive_ && spread == Spread::EachHalf && write.first == isa::kExec)
    return ifUnset(read.first + dword);
  // Of a wide source a result may need only a part.
  return unset_[read.end() - 1] ? ifUnset(read.first) : std::nullopt;
}

std::optional<UnsetRegisters::Origin> UnsetRegisters::originOfResult(const Node& node, Spread spread,
                                                                     const Access& write,
                                                                     unsigned dword) const {
  if (write.partial && !unset_[write.first + dword]) return std::nullopt;
  const isa::Instruction& own = write.second ? *node.instruction().second : node.instruction();
  std::optional<unsigned> mask;
  std::optional<unsigned> source;
  bool mayChooseSet = false;
  for (const Access& read : node.effects().reads) {
    if (read.second != write.second || read.purpose == Purpose::ActiveLanes) continue;
    const std::optional<unsigned> unset = firstThatMatters(read, spread, write, dword);
    if (read.purpose == Purpose::Mask) {
      mask = unset;
    } else if (!unset) {
      mayChooseSet = true;
    } else if (!source) {
      source = unset;
    }
  }
  if (spread == Spread::AllSources &&
      (mayChooseSet || std::ranges::any_of(own.operands, &isa::Operand::isConstant)))
    source.reset();
  if (mask) source = mask;
  if (!source) return std::nullopt;
  Origin origin = originOf(*source);
  if (origin.reader == nullptr) origin.reader = &node;
  return origin;
}

void UnsetRegisters::step(const Node& node, Spread spread) {
  const isa::Effects& effects = node.effects();
  std::vector<Derived> spreadTo;
  if (spread != Spread::None &&
      std::ranges::any_of(effects.reads, [&](const Access& read) { return unset_.meets(read); })) {
    for (const Access& write : effects.writes) {
      for (unsigned dword = 0; dword < write.count; ++dword) {
        if (const auto origin = originOfResult(node, spread, write, dword))
          spreadTo.push_back({write.first + dword, *origin});
      }
    }
  }
  for (const Access& write : effects.writes) {
    markSet(write.first, write.count);
    if (write.first / 2 == isa::kExec / 2) allLanesActive_ = false;
  }
  for (const auto& [index, origin] : spreadTo) markUnset(index, origin);

  // An indexed write may reach any register from the one that it names.
  if (effects.has(Trait::Indexed) && !node.name().ends_with("movrels_b32") && !effects.writes.empty()) {
    const Access& base = effects.writes[0];
    markSet(base.first, (base.isScalar() ? isa::kFirstVgpr : isa::kRegisters) - base.first);
  }
  if (node.callsUnknown) markSet(0, isa::kRegisters);
  if (effects.pipe != isa::Pipe::ScalarAlu) return;
  if (node.name() == "s_set_gpr_idx_on") markSet(isa::kFirstVgpr, isa::kRegisters);
  // From gfx10, flat_scratch is two hardware registers.
  constexpr unsigned kFlatScratchLow = 20;
  const unsigned half = (node.instruction().immediate16() & 63) - kFlatScratchLow;
  if (half < 2 && node.name().starts_with("s_setreg")) markSet(isa::kFlatScratch + half, 1);
}

bool UnsetRegisters::join(const UnsetRegisters& other) {
  const RegisterSet before = unset_;
  const bool losesLanes = !other.allLanesActive_ && std::exchange(allLanesActive_, false);
  unset_ &= other.unset_;
  std::erase_if(derived_, [&](const Derived& derived) { return !unset_[derived.index]; });
  return unset_ != before || losesLanes;
}

}  // namespace gcnkit::check
