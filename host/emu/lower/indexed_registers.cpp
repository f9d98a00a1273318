#include <fmt/core.h>

#include <algorithm>

#include "emu/dispatch.h"
#include "emu/fault.h"
#include "emu/lower/control.h"
#include "emu/lower/lane_routing.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {
namespace {

using isa::Operand;

constexpr u32 kIndexModeMask = 0xff;
constexpr unsigned kIndexModeEnables = 12;

}  // namespace

isa::RegisterIndex registerIndexOf(const Lowering& lowering, IndexedOperand which) {
  const std::string_view name = lowering.name().substr(2);
  const bool destination = which == IndexedOperand::Destination;
  if (name.starts_with("movrelsd_2") || name.starts_with("swaprel")) return {0x3ff, destination ? 16U : 0U};
  if (name.starts_with("movrelsd")) return {~0U};
  if (name.starts_with("movrel")) return {name.starts_with("movreld") == destination ? ~0U : 0};
  if ((lowering.setting.mode & kModeGprIndex) == 0) return {};
  return {kIndexModeMask, 0, 1U << (kIndexModeEnables + static_cast<unsigned>(which))};
}

namespace {

// An operand whose register is known only at run time. Past the end of its registers, a card reads register 0
// and drops a write. So does this, with a warning.
class IndexedRegister {
 public:
  IndexedRegister(const Lowering& lowering, const Operand& operand, IndexedOperand which)
      : instruction_(&lowering.instruction),
        index_(registerIndexOf(lowering, which)),
        vector_(operand.isVector()) {
    if (vector_) {
      base_ = lowering.vectorSlot(operand);
      largest_ = lowering.setting.descriptor.vgprs - operand.index - operand.count;
    } else {
      base_ = lowering.scalarDestination(operand);
      largest_ = std::max(0, endOfRange(lowering, base_) - base_ - operand.count);
    }
  }

  op::Indexed described() const { return {index_, base_, largest_}; }

  // Null if the index is out of range.
  u32* find(Wave& wave) const {
    const u32 index = index_.in(wave.file[isa::kM0]);
    if (index <= largest_) return wave.file + base_ + index * (vector_ ? kRow : 1);
    if (wave.checks != nullptr && (!vector_ || wave.exec() != 0)) {
      report(wave, *instruction_, "registers", [&] {
        // A compiler may index ahead of the test that guards the result.
        const bool error = !wave.group->dispatch().object.isCompiled();
        return Diagnostic{.severity = error ? Severity::Error : Severity::Warning,
                          .message = fmt::format(
                              "the index {} in M0 goes past the kernel's {}: this operand allows at most {}",
                              index, vector_ ? "VGPRs" : "SGPRs", largest_)};
      });
    }
    return nullptr;
  }

  const u32* source(Wave& wave) const {
    const u32* found = find(wave);
    return found != nullptr ? found : wave.file + (vector_ ? kVgprRows : 0);
  }

 private:
  // An index never leads from one kind of scalar register into another. From gfx10, VCC counts as SGPRs.
  static int endOfRange(const Lowering& lowering, unsigned base) {
    if (base >= isa::kTtmp) return isa::kM0;
    if (lowering.target.generation >= Generation::Gfx10) return isa::kTtmp;
    return static_cast<int>(std::min(lowering.setting.descriptor.sgprs, lowering.target.sgprs));
  }

  const isa::Instruction* instruction_;
  isa::RegisterIndex index_;
  bool vector_;
  Slot base_;
  u32 largest_;
};

void lowerScalarMove(Lowering& lowering) {
  const IndexedRegister to(lowering, lowering.operand(0), IndexedOperand::Destination);
  const bool wide = lowering.name().ends_with("b64");
  const std::size_t bytes = wide ? sizeof(u64) : sizeof(u32);
  if (lowering.name().starts_with("s_movreld")) {
    Scalar from = lowering.scalarSource(lowering.operand(1), wide ? kBits64 : kBits32);
    if (from.constant != 0) {
      const Slot slot = lowering.temporaryScalars(2);
      emitScalar<isa::copyScalarPair>(lowering, slot, std::exchange(from, {.slot = slot}));
    }
    emitAs(lowering, op::IndexedScalars{to.described(), {{}, from.slot, 0}, wide ? 2U : 1U}, [=](Wave& wave) {
      if (u32* result = to.find(wave)) std::memmove(result, wave.file + from.slot, bytes);
    });
  } else {
    if (lowering.operand(1).kind != isa::OperandKind::Sgpr) lowering.refuse("only registers can be indexed");
    const IndexedRegister from(lowering, lowering.operand(1), IndexedOperand::Source0);
    emitAs(lowering, op::IndexedScalars{to.described(), from.described(), wide ? 2U : 1U}, [=](Wave& wave) {
      if (u32* result = to.find(wave)) std::memmove(result, from.source(wave), bytes);
    });
  }
}

void lowerPlainSwap(Lowering& lowering) {
  const Slot first = lowering.vectorSlot(lowering.operand(0));
  const Slot second = lowering.vectorSlot(lowering.operand(1));
  const LaneArgument saved = lowering.compute<isa::copy>({{first}});
  lowering.emitCopy(first, {second}, 1);
  lowering.emitCopy(second, saved, 1);
}

void lowerSwapOfHalves(Lowering& lowering) {
  const auto shiftOf = [&](unsigned operand) {
    return settingOf(lowering.operand(operand).half == isa::Half::High ? 16 : 0);
  };
  Slot rows[2];
  LaneArgument halves[2];
  for (const unsigned operand : {0, 1}) {
    rows[operand] = lowering.vectorSlot(lowering.operand(operand));
    halves[operand] = lowering.compute<isa::extractField>({{rows[operand]}, shiftOf(operand), settingOf(16)});
  }
  for (const unsigned operand : {0, 1}) {
    lowering.emitLanes<isa::insertField>(
        rows[operand], isa::kExec, {halves[1 - operand], {rows[operand]}, shiftOf(operand), settingOf(16)});
  }
}

void lowerSwap(Lowering& lowering) {
  if (lowering.name() == "v_swap_b32") return lowerPlainSwap(lowering);
  if (lowering.name() == "v_swap_b16") return lowerSwapOfHalves(lowering);
  const IndexedRegister first(lowering, lowering.operand(0), IndexedOperand::Destination);
  const IndexedRegister second(lowering, lowering.operand(1), IndexedOperand::Source0);
  lowering.emit([=](Wave& wave) {
    u32* a = first.find(wave);
    u32* b = second.find(wave);
    if (a != nullptr && b != nullptr)
      forEachLane(wave.exec(), [=](unsigned lane) { std::swap(a[lane], b[lane]); });
  });
}

void setM0Bits(Lowering& lowering, u32 mask, Scalar bits) {
  emitScalar<isa::writeField>(lowering, isa::kM0, {.slot = isa::kM0}, bits, {.constant = mask});
}

void lowerIndexMode(Lowering& lowering) {
  const std::string_view name = lowering.name();
  const bool on = name.ends_with("_on");
  ignoreAllModifiers(lowering);
  if (on || name.ends_with("_idx"))
    setM0Bits(lowering, kIndexModeMask, lowering.scalarSource(lowering.operand(0)));
  if (on || name.ends_with("_mode")) {
    const u32 enables = lowering.instruction.words[0] >> (on ? 8 : 0);
    setM0Bits(lowering, 0xfU << kIndexModeEnables, {.constant = enables});
  }
  if (on || name.ends_with("_off")) changeMode(lowering, kModeGprIndex, on ? kModeGprIndex : 0);
}

}  // namespace

LaneArgument readIndexed(Lowering& lowering, const Operand& operand, IndexedOperand which) {
  const IndexedRegister from(lowering, operand, which);
  const Slot rows = lowering.temporaryRows(operand.count);
  describe(lowering, op::IndexedRows{from.described(), rows, operand.count, {}});
  lowering.emit([=, count = operand.count](Wave& wave) {
    const u32* source = from.source(wave);
    for (unsigned row = 0; row < count; ++row)
      std::memcpy(wave.file + rows + row * kRow, source + row * kRow, kRow * sizeof(u32));
  });
  return {rows};
}

void writeIndexed(Lowering& lowering, const Operand& operand, Slot rows, Slot mask) {
  const IndexedRegister to(lowering, operand, IndexedOperand::Destination);
  describe(lowering, op::IndexedRows{to.described(), rows, operand.count, mask});
  lowering.emit([=, count = operand.count](Wave& wave) {
    if (u32* result = to.find(wave)) mergeRows(wave, result, wave.file + rows, count, wave.mask(mask));
  });
}

bool lowerIndexedMove(Lowering& lowering) {
  const std::string_view name = lowering.name();
  const bool ownOperandRules = name.starts_with("v_swap") || name.starts_with("v_movrel") ||
                               name.starts_with("v_mfma") || name.starts_with("v_smfmac");
  if (ownOperandRules && (lowering.setting.mode & kModeGprIndex) != 0)
    lowering.refuse("it is not modelled in GPR indexing mode");
  if (name.starts_with("s_movrel")) {
    lowerScalarMove(lowering);
  } else if (name.starts_with("v_swap")) {
    lowerSwap(lowering);
  } else if (name.starts_with("s_set_gpr_idx_")) {
    lowerIndexMode(lowering);
  } else {
    return false;
  }
  return true;
}

}  // namespace gcnkit::emu
