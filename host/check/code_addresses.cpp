#include "check/code_addresses.h"

#include <algorithm>

namespace gcnkit::check {

const CodeAddresses::Known* CodeAddresses::find(unsigned pair) const {
  const auto found = std::ranges::find(known_, pair, &Known::pair);
  return found == known_.end() ? nullptr : &*found;
}

std::vector<u64> CodeAddresses::in(Pairs pairs) const {
  std::vector<u64> addresses;
  for (const Known& known : known_) {
    if ((known.bit() & pairs) != 0) addresses.push_back(known.address << 8 | known.pair);
  }
  std::ranges::sort(addresses);
  return addresses;
}

std::optional<CodeAddresses::Known> CodeAddresses::resultOf(const Node& node) const {
  const isa::Effects& effects = node.effects();
  if (effects.pipe != isa::Pipe::ScalarAlu || effects.writes.empty()) return std::nullopt;
  const std::string_view name = node.name();
  const unsigned result = effects.writes[0].first;
  if (name == "s_getpc_b64" || name == "s_call_b64")
    return Known{result, node.nextAddress(), name == "s_call_b64"};
  if (known_.empty() || effects.reads.empty()) return std::nullopt;

  // A code object is under 4 GB, so the low word settles the address. gfx12 extends the high one from 16
  // bits.
  const bool addsCarry = name == "s_addc_u32" || name == "s_subb_u32" || name.ends_with("_co_ci_u32");
  const bool finishesHighWord =
      result % 2 == 1 && (addsCarry || name == "s_sext_i32_i16" || name == "s_mov_b32");
  const isa::Access& source = effects.reads[0];
  const Known* before = find(finishesHighWord ? result - 1 : source.first);
  if (before == nullptr || (result % 2 == 1 && !finishesHighWord)) return std::nullopt;
  Known after = *before;
  after.pair = result & ~1U;
  if (finishesHighWord || name.starts_with("s_mov_b")) return after;

  const auto& operands = node.instruction().operands;
  const bool adds = name.starts_with("s_add_");
  if (addsCarry || (!adds && !name.starts_with("s_sub_")) || operands.size() != 3) return std::nullopt;
  const isa::Operand& constant = operands[adds ? 3 - source.operand : 2];
  if (!constant.isConstant()) return std::nullopt;
  after.address = static_cast<u32>(after.address + (adds ? constant.integer : -constant.integer));
  return after;
}

bool CodeAddresses::apply(const Node& node) {
  const isa::Effects& effects = node.effects();
  const std::optional<Known> result = resultOf(node);
  std::size_t lost = 0;
  for (const isa::Access& write : effects.writes) {
    lost += std::erase_if(
        known_, [&](const Known& known) { return write.covers(known.pair) || write.covers(known.pair + 1); });
  }
  if (result) known_.push_back(*result);
  if (effects.flow == isa::Flow::Jump && !effects.reads.empty()) {
    std::erase_if(known_,
                  [&](const Known& known) { return known.isReturn && known.pair == effects.reads[0].first; });
  }
  if (effects.flow != isa::Flow::Next || effects.pipe > isa::Pipe::ScalarAlu) {
    for (Known& known : known_) known.carriers |= known.bit();
  }
  return lost != 0 || result;
}

}  // namespace gcnkit::check
