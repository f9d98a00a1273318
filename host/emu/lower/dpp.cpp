#include "emu/lower/lane_routing.h"
#include "emu/operations.h"

namespace gcnkit::emu {
namespace {

int amountOf(const isa::Modifier& modifier) {
  if (!modifier.value.starts_with('[')) return static_cast<int>(modifier.number());
  const std::vector<unsigned> entries = modifier.list();
  unsigned packed = 0;
  for (unsigned index = 0; index < entries.size(); ++index)
    packed |= entries[index] << index * (entries.size() == 8 ? 3 : 2);
  return static_cast<int>(packed);
}

LaneMap mapOf(Lowering& lowering) {
  for (const auto& [name, pattern] : isa::kDppPatterns) {
    if (const isa::Modifier* modifier = lowering.modifier(name))
      return {pattern, amountOf(*modifier), lowering.waveSize()};
  }
  lowering.refuse("its DPP pattern is not modelled");
}

u64 enabledLanes(Lowering& lowering) {
  const i64 rows = lowering.number("row_mask", 0xf);
  const i64 banks = lowering.number("bank_mask", 0xf);
  u64 lanes = 0;
  for (unsigned lane = 0; lane < kMaxLanes; ++lane)
    lanes |= static_cast<u64>(rows >> lane / 16 & banks >> lane / 4 % 4 & 1) << lane;
  return lanes;
}

}  // namespace

RoutedSource applyDpp(Lowering& lowering, LaneArgument source, unsigned dwords) {
  const LaneMap* map = lowering.keep(mapOf(lowering));
  const bool readsInactive = lowering.number("fi") != 0;
  // A lane with no source either computes with zero, or is not written.
  const u64 writtenAnyway = lowering.flag("bound_ctrl") || lowering.flag("dpp8") ? ~u64{0} : 0;
  const u64 enabled = enabledLanes(lowering);
  const Slot rows = lowering.wholeRows(source, dwords);
  const Slot result = lowering.temporaryRows(dwords);
  const Slot mask = lowering.temporaryScalars(2);
  for (unsigned dword = 0; dword < dwords; ++dword) {
    const LaneGather gather{static_cast<Slot>(result + dword * kRow), static_cast<Slot>(rows + dword * kRow),
                            readsInactive};
    const op::Gather what{gather, mask, writtenAnyway, enabled, map};
    emitAs(lowering, what, [=](Wave& wave) { what(wave, *what.map); });
  }
  return {{result}, mask};
}

}  // namespace gcnkit::emu
