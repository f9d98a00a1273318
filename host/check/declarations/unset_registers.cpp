#include "check/declarations/unset_registers.h"

#include <algorithm>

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
  // The second sort is how a loop adds lanes to a mask that starts unset.
  const bool chooses = has({"cndmask", "cselect", "cmov", "v_perm_", "v_bfi_", "v_alignb", "pack_", "_pk_",
                            "_swap", "bitset"}) ||
                       has({"s_andn2_b", "s_and_not1_b", "s_or_b"});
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

std::optional<UnsetRegisters::Origin> UnsetRegisters::originOfResult(const Node& node, Spread spread,
                                                                     const Access& write,
                                                                     unsigned dword) const {
  if (write.partial && !unset_[write.first + dword]) return std::nullopt;
  std::optional<unsigned> source;

  for (const Access& read : node.effects().reads) {
    if (read.second != write.second || read.purpose == Purpose::ActiveLanes) continue;
    // Of a wide source a result may need only a part.
    const unsigned first = read.first + (spread == Spread::EachDword ? dword : 0);
    const bool unset = unset_[first] && (spread == Spread::EachDword || unset_[read.end() - 1]);
    if (unset && read.purpose == Purpose::Mask) {
      source = first;
      spread = Spread::AnySource;
      break;
    }
    if (read.purpose == Purpose::Mask) continue;
    if (!unset && spread == Spread::AllSources) return std::nullopt;
    if (unset && !source) source = first;
  }
  const isa::Instruction& own = write.second ? *node.instruction().second : node.instruction();
  const bool mayChooseConstant =
      spread == Spread::AllSources && std::ranges::any_of(own.operands, &isa::Operand::isConstant);
  if (!source || mayChooseConstant) return std::nullopt;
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
  for (const Access& write : effects.writes) markSet(write.first, write.count);
  for (const auto& [index, origin] : spreadTo) markUnset(index, origin);

  // An indexed write may reach any register from the one that it names.
  if (effects.has(Trait::Indexed) && !node.name().ends_with("movrels_b32") && !effects.writes.empty()) {
    const Access& base = effects.writes[0];
    markSet(base.first, (base.isScalar() ? isa::kFirstVgpr : isa::kRegisters) - base.first);
  }
  if (effects.pipe == isa::Pipe::ScalarAlu && node.name() == "s_set_gpr_idx_on")
    markSet(isa::kFirstVgpr, isa::kRegisters);
  if (node.callsUnknown) markSet(0, isa::kRegisters);
}

bool UnsetRegisters::join(const UnsetRegisters& other) {
  const RegisterSet before = unset_;
  unset_ &= other.unset_;
  std::erase_if(derived_, [&](const Derived& derived) { return !unset_[derived.index]; });
  return unset_ != before;
}

}  // namespace gcnkit::check
