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
  for (const Offset& offset : offsets_)
    addresses.push_back(~(offset.value << 9 | offset.isSum << 8 | offset.index));
  std::ranges::sort(addresses);
  return addresses;
}

namespace {

bool addsCarry(std::string_view name) {
  return name == "s_addc_u32" || name == "s_subb_u32" || name.ends_with("_co_ci_u32");
}

}  // namespace

// The other operand of an add or a subtraction whose first register holds an address.
const isa::Operand* CodeAddresses::addend(const Node& node) const {
  const std::vector<isa::Access>& reads = node.effects().reads;
  if (reads.empty() || find(reads[0].first) == nullptr) return nullptr;
  const std::string_view name = node.name();
  const auto& operands = node.instruction().operands;
  if (addsCarry(name) || operands.size() != 3) return nullptr;
  if (name.starts_with("s_add_")) return &operands[3 - reads[0].operand];
  return name.starts_with("s_sub_") && reads[0].operand == 1 ? &operands[2] : nullptr;
}

std::optional<i64> CodeAddresses::valueOf(const isa::Operand& operand) const {
  if (operand.isConstant()) return operand.integer;
  const auto found = std::ranges::find(offsets_, operand.index, &Offset::index);
  if (operand.kind != isa::OperandKind::Sgpr || found == offsets_.end()) return std::nullopt;
  return found->value;
}

CodeAddresses::Pairs CodeAddresses::offsetTakenBy(const Node& node) const {
  const isa::Operand* offset = known_.empty() ? nullptr : addend(node);
  return offset != nullptr && offset->kind == isa::OperandKind::Sgpr ? bitOf(offset->index) : 0;
}

bool CodeAddresses::applyToOffsets(const Node& node) {
  const isa::Instruction& instruction = node.instruction();
  const std::vector<isa::Access>& writes = node.effects().writes;
  std::optional<Offset> result;
  if (!writes.empty() && (bitOf(writes[0].first) & offsetPairs_) != 0) {
    const unsigned index = writes[0].first;
    const auto before = std::ranges::find(offsets_, index, &Offset::index);
    const i64 immediate = static_cast<i16>(instruction.immediate16());
    if (node.name() == "s_movk_i32") result = {index, immediate, false};
    if (node.name() == "s_mov_b32" && instruction.operands[1].isConstant())
      result = {index, instruction.operands[1].integer, false};
    if (node.name().starts_with("s_addk_") && before != offsets_.end() && !before->isSum)
      result = {index, before->value + immediate, true};
  }
  std::size_t lost = 0;
  for (const isa::Access& write : writes)
    lost += std::erase_if(offsets_, [&](const Offset& offset) { return write.covers(offset.index); });
  if (result) offsets_.push_back(*result);
  return lost != 0 || result;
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
  const bool finishesHighWord =
      result % 2 == 1 && (addsCarry(name) || name == "s_sext_i32_i16" || name == "s_mov_b32");
  const isa::Access& source = effects.reads[0];
  const Known* before = find(finishesHighWord ? result - 1 : source.first);
  if (before == nullptr || (result % 2 == 1 && !finishesHighWord)) return std::nullopt;
  Known after = *before;
  after.pair = result & ~1U;
  if (finishesHighWord || name.starts_with("s_mov_b")) return after;

  const isa::Operand* operand = addend(node);
  const std::optional<i64> offset = operand != nullptr ? valueOf(*operand) : std::nullopt;
  if (!offset) return std::nullopt;
  after.address = static_cast<u32>(after.address + (name.starts_with("s_add_") ? *offset : -*offset));
  return after;
}

bool CodeAddresses::apply(const Node& node) {
  const isa::Effects& effects = node.effects();
  const std::optional<Known> result = resultOf(node);
  std::size_t lost = offsetPairs_ != 0 && applyToOffsets(node) ? 1 : 0;
  for (const isa::Access& write : effects.writes) {
    if (write.first == isa::kScc)
      carryIsClear_ = result && addsCarry(node.name()) && valueOf(node.instruction().operands.back()) == 0;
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
