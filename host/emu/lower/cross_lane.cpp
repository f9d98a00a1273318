#include "emu/lower/families.h"
#include "emu/lower/lane_routing.h"
#include "emu/operations.h"

namespace gcnkit::emu {
namespace {

Slot rowOf(const Lowering& lowering, unsigned operand) {
  return lowering.vectorSlot(lowering.operand(operand));
}

bool indexesRegisters(const Lowering& lowering) { return (lowering.setting.mode & kModeGprIndex) != 0; }

// The operand's row or, in GPR indexing mode, a copy of the row that it stands for.
Slot indexedRowOf(Lowering& lowering, unsigned operand, IndexedOperand which) {
  if (!indexesRegisters(lowering)) return rowOf(lowering, operand);
  return readIndexed(lowering, lowering.operand(operand), which).slot;
}

// A gather into a temporary row, and the lanes that will take its result.
struct Permute : op::Gather {
  Permute(Lowering& lowering, Slot source, bool readsInactive, bool zeroesInvalid)
      : Gather{{lowering.temporaryRows(1), source, readsInactive},
               lowering.temporaryScalars(2),
               zeroesInvalid ? ~u64{0} : 0} {}

  void emit(Lowering& lowering, isa::LanePattern pattern, int amount, u64 lanes = ~u64{0}) const {
    Gather what = *this;
    what.enabled = lanes;
    what.map = lowering.keep(LaneMap(pattern, amount, lowering.waveSize()));
    emitAs(lowering, what, [=](Wave& wave) { what(wave, *what.map); });
  }
  // Each lane names its source. All of a row read within one aligned set of `reach` lanes.
  void emit(Lowering& lowering, LaneArgument sources, unsigned reach) const {
    Gather what = *this;
    what.sourceLanes = sources.slot;
    emitAs(lowering, what,
           [=](Wave& wave) { what(wave, LaneMap(wave.file + what.sourceLanes, reach, wave.size)); });
  }
  void commit(Lowering& lowering, Slot destination) const {
    lowering.emitCopy(destination, {rows.result}, 1, mask);
  }
};

int exchange(int lane, int distance) { return lane ^ distance; }

void lowerReadFirstLane(Lowering& lowering) {
  const Slot result = lowering.scalarDestination(lowering.operand(0));
  emitReadFirstLane(lowering, result, indexedRowOf(lowering, 1, IndexedOperand::Source0));
}

void lowerReadLane(Lowering& lowering) {
  const Slot result = lowering.scalarDestination(lowering.operand(0));
  const Scalar lane = lowering.scalarSource(lowering.operand(2));
  emitReadLane(lowering, result, indexedRowOf(lowering, 1, IndexedOperand::Source0), lane);
}

void lowerWriteLane(Lowering& lowering) {
  const Scalar value = lowering.scalarSource(lowering.operand(1));
  const Scalar lane = lowering.scalarSource(lowering.operand(2));
  const Slot result = indexedRowOf(lowering, 0, IndexedOperand::Destination);
  emitAs(lowering, op::WriteLane{result, value, lane},
         [=](Wave& wave) { wave.file[result + (lane.read32(wave) & (wave.size - 1))] = value.read32(wave); });
  if (indexesRegisters(lowering)) writeIndexed(lowering, lowering.operand(0), result, kAllLanesSlot);
}

// Each lane picks one of the sixteen in its own row or in the neighbouring one.
void lowerPermlane16(Lowering& lowering) {
  const u32 options = lowering.bits("op_sel");
  const Permute permute(lowering, rowOf(lowering, 1), (options & 1) != 0, (options & 2) != 0);
  const LaneArgument distance = settingOf(lowering.name().starts_with("v_permlanex") ? 16 : 0);
  const LaneArgument picks = lowering.laneSource(lowering.operand(2));
  const LaneArgument sources = lowering.name().ends_with("_var_b32")
                                   ? lowering.compute<isa::laneInRow>({picks, {}, distance})
                                   : lowering.compute<isa::laneInRowByNibbles>(
                                         {picks, lowering.laneSource(lowering.operand(3)), {}, distance});
  permute.emit(lowering, sources, 16);
  permute.commit(lowering, rowOf(lowering, 0));
}

void lowerPermlane64(Lowering& lowering) {
  if (lowering.waveSize() == 32) return;
  const Permute permute(lowering, rowOf(lowering, 1), true, false);
  permute.emit(lowering, exchange, 32);
  permute.commit(lowering, rowOf(lowering, 0));
}

// The upper rows or half of the first operand change places with the lower ones of the second.
void lowerPermlaneSwap(Lowering& lowering) {
  const int distance = lowering.name() == "v_permlane16_swap_b32" ? 16 : 32;
  const u64 lower = distance == 16 ? 0x0000ffff0000ffff : 0xffffffff;
  const bool readsInactive = lowering.number("fi") != 0;
  const bool zeroesInvalid = lowering.flag("bound_ctrl");
  const Permute toFirst(lowering, rowOf(lowering, 1), readsInactive, zeroesInvalid);
  const Permute toSecond(lowering, rowOf(lowering, 0), readsInactive, zeroesInvalid);
  toFirst.emit(lowering, exchange, distance, ~lower);
  toSecond.emit(lowering, exchange, distance, lower);
  toFirst.commit(lowering, rowOf(lowering, 0));
  toSecond.commit(lowering, rowOf(lowering, 1));
}

void lowerSwizzle(Lowering& lowering) {
  lowering.ignore({"offset"});
  const Permute permute(lowering, rowOf(lowering, 1), false, true);
  permute.emit(lowering, isa::swizzle, lowering.instruction.immediate16());
  permute.commit(lowering, rowOf(lowering, 0));
}

// gfx10 and gfx11 run a wave64 permute as two separate halves.
unsigned reachOfPermute(const Lowering& lowering) {
  const Generation generation = lowering.target.generation;
  return generation == Generation::Gfx10 || generation == Generation::Gfx11 ? 32 : lowering.waveSize();
}

// The lanes that the byte addresses of ds_permute and ds_bpermute name.
LaneArgument addressedLanes(Lowering& lowering) {
  return lowering.compute<isa::addressedLane>({{rowOf(lowering, 1)},
                                               {},
                                               settingOf(lowering.number("offset")),
                                               settingOf(reachOfPermute(lowering) - 1)});
}

void lowerBackwardPermute(Lowering& lowering) {
  const Permute permute(lowering, rowOf(lowering, 2), lowering.name() == "ds_bpermute_fi_b32", true);
  permute.emit(lowering, addressedLanes(lowering), reachOfPermute(lowering));
  permute.commit(lowering, rowOf(lowering, 0));
}

void lowerForwardPermute(Lowering& lowering) {
  const Slot result = lowering.temporaryRows(1);
  const Slot source = rowOf(lowering, 2);
  const Slot targets = addressedLanes(lowering).slot;
  emitAs(lowering, op::Scatter{result, source, targets}, [=](Wave& wave) {
    const u32* to = wave.file + targets;
    std::fill_n(wave.file + result, kMaxLanes, 0);
    forEachLane(wave.exec(), [&](unsigned lane) { wave.file[result + to[lane]] = wave.file[source + lane]; });
  });
  lowering.emitCopy(rowOf(lowering, 0), {result}, 1);
}

constexpr std::pair<std::string_view, void (*)(Lowering&)> kInstructions[] = {
    {"v_readfirstlane_b32", lowerReadFirstLane},
    {"v_readlane_b32", lowerReadLane},
    {"v_writelane_b32", lowerWriteLane},
    {"v_permlane16_b32", lowerPermlane16},
    {"v_permlanex16_b32", lowerPermlane16},
    {"v_permlane16_var_b32", lowerPermlane16},
    {"v_permlanex16_var_b32", lowerPermlane16},
    {"v_permlane64_b32", lowerPermlane64},
    {"v_permlane16_swap_b32", lowerPermlaneSwap},
    {"v_permlane32_swap_b32", lowerPermlaneSwap},
    {"ds_swizzle_b32", lowerSwizzle},
    {"ds_bpermute_b32", lowerBackwardPermute},
    {"ds_bpermute_fi_b32", lowerBackwardPermute},
    {"ds_permute_b32", lowerForwardPermute},
};

}  // namespace

void emitReadLane(Lowering& lowering, Slot result, Slot source, Scalar lane) {
  emitAs(lowering, op::ReadLane{result, source, lane},
         [=](Wave& wave) { wave.file[result] = wave.file[source + (lane.read32(wave) & (wave.size - 1))]; });
}

void emitReadFirstLane(Lowering& lowering, Slot result, Slot source) {
  emitAs(lowering, op::ReadLane{result, source, {}}, [=](Wave& wave) {
    const u64 exec = wave.exec();
    wave.file[result] = wave.file[source + (exec == 0 ? 0 : __builtin_ctzll(exec))];
  });
}

bool lowerCrossLane(Lowering& lowering) {
  for (const auto& [name, lower] : kInstructions) {
    if (name != lowering.name()) continue;
    if (name.starts_with("v_permlane") && indexesRegisters(lowering)) {
      lowering.refuse("GPR indexing of a cross-lane instruction is not modelled");
    }
    lower(lowering);
    return true;
  }
  return false;
}

}  // namespace gcnkit::emu
