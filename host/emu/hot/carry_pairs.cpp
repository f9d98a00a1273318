#include "emu/hot/carry_pairs.h"

#include <algorithm>
#include <optional>

#include "emu/hot/hot_step.h"
#include "isa/vector/integer_arithmetic.h"

namespace gcnkit::emu {
namespace {

// Only one of the two carries is kept: either the second is dropped, or it overwrites the first.
template <bool kKeepsFirst>
isa::Flagged<u64> addPair(u32 aLow, u32 aHigh, u32 bHigh, u32 bLow) {
  const isa::Flagged<u32> low = isa::v_add_co_u32(aLow, bLow, {});
  const isa::Flagged<u32> high = isa::v_addc_co_u32(aHigh, bHigh, low.flag, {});
  return {isa::fromWords<u64>({low.value, high.value}), kKeepsFirst ? low.flag : high.flag};
}

// A copy of a step, and which of its arguments are uniform.
template <unsigned kCount>
struct Found {
  HotOperands<kCount> operands;
  unsigned uniforms;
};

template <auto kFunction, unsigned kCount = isa::signatureOf(kFunction).count>
std::optional<Found<kCount>> findStep(const Block& block, std::size_t start, std::size_t end) {
  if ((end - start) * sizeof(Step) != sizeof(StepOf<HotOperands<kCount>>)) return {};
  const auto& variants = hotFunction(vectorStep<kFunction>)->variants;
  const Handler* variant = std::ranges::find(variants, block.steps[start].run);
  if (variant == std::end(variants)) return {};
  return {{payloadOf<HotOperands<kCount>>(&block.steps[start]), static_cast<unsigned>(variant - variants)}};
}

}  // namespace

void joinCarryPair(Block& block, std::size_t first, std::size_t second) {
  const auto low = findStep<isa::v_add_co_u32>(block, first, second);
  const auto high = low ? findStep<isa::v_addc_co_u32>(block, second, block.steps.size()) : std::nullopt;
  if (!low || !high) return;
  const HotHeader header = low->operands.header;
  const HotHeader& next = high->operands.header;
  const auto& [aHigh, bHigh, carry, clamp] = high->operands.arguments;
  const auto seesFirst = [&](const HotArgument& source) {
    return source.low == header.result || source.low == header.flag || source.low == header.flag + 1;
  };
  const bool keepsFirst = next.flag == kDiscardSlot;
  if (next.result != header.result + kRow || header.mask != isa::kExec || next.mask != isa::kExec ||
      header.flag >= isa::kExec || carry.low != header.flag || (!keepsFirst && next.flag != header.flag) ||
      seesFirst(aHigh) || seesFirst(bHigh)) {
    return;
  }
  // The hot variants leave the last argument in rows.
  const unsigned inRows = low->uniforms == 2 ? 0 : 1;
  const unsigned uniforms = (low->uniforms != 0 ? 1 : 0) | high->uniforms << 1;
  const StepOf<HotOperands<4>> joined{
      {kHotFunctions<addPair<false>, addPair<true>>[keepsFirst].variants[uniforms]},
      {header, {low->operands.arguments[1 - inRows], aHigh, bHigh, low->operands.arguments[inRows]}}};
  block.steps.resize(first + sizeof joined / sizeof(Step));
  std::memcpy(&block.steps[first], &joined, sizeof joined);
}

}  // namespace gcnkit::emu
