#include "check/code_addresses.h"

#include <algorithm>

namespace gcnkit::check {

const CodeAddresses::Known* CodeAddresses::find(unsigned pair) const {
  const auto found = std::ranges::find(known_, pair, &Known::pair);
  return found == known_.end() ? nullptr : &*found;
}

std::optional<CodeAddresses::Known> CodeAddresses::resultOf(const Node& node) const {
  const std::string_view name = node.name();
  const isa::Effects& effects = node.effects();
  if (effects.pipe != isa::Pipe::ScalarAlu || effects.writes.empty()) return std::nullopt;
  const unsigned result = effects.writes[0].first;
  if (name == "s_getpc_b64") return Known{result, node.nextAddress()};
  if (known_.empty() || effects.reads.empty()) return std::nullopt;

  const isa::Access& source = effects.reads[0];
  const Known* before = find(source.first & ~1U);
  if (before == nullptr) return std::nullopt;
  Known after{before->pair, before->address};
  if (name == "s_mov_b64") {
    after.pair = result;
    return after;
  }
  if (result != source.first) return std::nullopt;
  const bool high = result != before->pair;
  if (name == "s_sext_i32_i16") return high ? std::optional(after) : std::nullopt;  // gfx12 has 48 bits of it

  const auto& operands = node.instruction().operands;
  const bool adds = name.starts_with("s_add");
  if ((!adds && !name.starts_with("s_sub")) || operands.size() != 3) return std::nullopt;
  const isa::Operand& constant = operands[adds ? 3 - source.operand : 2];
  if (!constant.isConstant()) return std::nullopt;
  // A code object is under 4 GB, so the low word settles the address.
  if (!high) after.address = static_cast<u32>(after.address + (adds ? constant.integer : -constant.integer));
  return after;
}

void CodeAddresses::apply(const Node& node) {
  const std::optional<Known> result = resultOf(node);
  for (const isa::Access& write : node.effects().writes) {
    std::erase_if(
        known_, [&](const Known& known) { return write.covers(known.pair) || write.covers(known.pair + 1); });
  }
  if (result) known_.push_back(*result);
}

}  // namespace gcnkit::check
