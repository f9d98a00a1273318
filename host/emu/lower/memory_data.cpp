#include <fmt/core.h>

#include <bit>

#include "emu/access/transpose.h"
#include "emu/fault.h"
#include "emu/lower/memory.h"

// The register side of a vector memory instruction, which is the same in every address space.
namespace gcnkit::emu {
namespace {

using isa::AtomicOperation;
using isa::Direction;
using isa::Form;
using isa::MemoryAccess;

void setFlushing(const Lowering& lowering, const MemoryAccess& access, Transfer& transfer) {
  const bool adds = access.operation == AtomicOperation::FloatAdd;
  const bool packed = access.operation == AtomicOperation::PackedHalfAdd ||
                      access.operation == AtomicOperation::PackedBfloatAdd;
  if (adds && access.bytes == 8) return;
  const u32 allowed = lowering.setting.mode >> (packed || access.bytes == 8 ? 6 : 4);
  const isa::Flushing byMode{.inputs = (allowed & 1) == 0, .result = (allowed & 2) == 0};
  const Generation generation = lowering.target.generation;
  if (access.space == isa::Space::Lds || generation < Generation::Gfx12) transfer.ldsFlushing = byMode;
  if (adds) {
    transfer.globalFlushing.inputs = transfer.globalFlushing.result =
        lowering.target.has(Feature::AtomicAddFlushes);
  } else if (generation == Generation::Gfx10 || generation == Generation::Gfx11) {
    transfer.globalFlushing = byMode;
  }
}

// Moves rows to or from consecutive places in LDS, from M0 on. Each lane has one dword, or room for four.
void emitWithLds(Lowering& lowering, const MemoryAccess& access, Slot rows) {
  const Direction direction = access.direction == Direction::Load ? Direction::Store : Direction::Load;
  const auto bytes = static_cast<u8>(access.dwords() * sizeof(u32));
  const Transfer transfer = makeTransfer(lowering, {.direction = direction, .bytes = bytes}, rows);
  const Slot offsets = laneOffsets(lowering, std::bit_ceil(bytes));
  const u32 usedOfM0 =
      (std::bit_ceil(lowering.target.ldsBytes) - 1) & (access.space == isa::Space::Buffer ? ~0U : ~3U);
  const u32 immediate = lowering.number("offset");
  emitAs(lowering, op::LdsAccess{transfer, offsets, immediate, usedOfM0}, [=](Wave& wave) {
    transfer.toLds(wave, wave.file + offsets, (wave.file[isa::kM0] & usedOfM0) + immediate, wave.exec());
  });
}

// The lanes that read in a transposed load.
Slot emitTransposedLanes(Lowering& lowering, const MemoryAccess& access) {
  const Slot mask = lowering.temporaryScalars(2);
  const u64 readers = access.space == isa::Space::Global ? u64{0xffffffff} : ~u64{0};
  emitAs(lowering, op::WholeWave{mask, readers}, [=, instruction = &lowering.instruction](Wave& wave) {
    if (wave.exec() != 0 && wave.exec() != wave.allLanes) {
      fail(wave, *instruction, Outcome::BadInstruction, "exec",
           fmt::format("{} needs every lane to be active, and EXEC is {:#x}", instruction->mnemonic,
                       wave.exec()));
    }
    wave.write64(mask, wave.exec() & readers);
  });
  return mask;
}

Transfer beginLoad(Lowering& lowering, const MemoryAccess& access) {
  const bool direct =
      access.half == isa::Half::Whole && access.form != Form::WithLds && access.form != Form::Transposed;
  Transfer transfer = makeTransfer(
      lowering, access, direct ? rowsOf(lowering, access.result) : lowering.temporaryRows(access.dwords()));
  if (access.form == Form::Transposed) transfer.mask = emitTransposedLanes(lowering, access);
  return transfer;
}

Slot beginStore(Lowering& lowering, const MemoryAccess& access) {
  if (access.form == Form::WithLds) {
    const Slot rows = lowering.temporaryRows(1);
    emitWithLds(lowering, access, rows);
    return rows;
  }
  const Slot data = rowsOf(lowering, access.data);
  const bool high = access.half == isa::Half::High || access.data->half == isa::Half::High;
  return high ? lowering.compute<isa::extractField>({{data}, settingOf(16), settingOf(16)}).slot : data;
}

}  // namespace

Slot rowsOf(Lowering& lowering, const isa::Operand* operand) {
  if (operand == nullptr) lowering.refuse("this form of it is not modelled");
  return lowering.vectorSlot(*operand);
}

Scalar scalarOrZero(Lowering& lowering, const isa::Operand* operand) {
  return operand == nullptr ? Scalar{} : lowering.scalarSource(*operand);
}

Slot lastingAddress(Lowering& lowering, const MemoryAccess& access) {
  const Slot rows = rowsOf(lowering, access.address);
  if (access.result == nullptr || !access.result->overlaps(*access.address)) return rows;
  const Slot copy = lowering.temporaryRows(access.address->count);
  lowering.emitCopy(copy, {rows}, access.address->count, kAllLanesSlot);
  return copy;
}

Slot laneOffsets(Lowering& lowering, unsigned stride) {
  return lowering.compute<isa::laneTimes>({{}, settingOf(stride)}).slot;
}

Transfer makeTransfer(Lowering& lowering, const MemoryAccess& access, Slot data) {
  const bool atomic = access.direction == Direction::Atomic;
  const bool compares = access.operation == AtomicOperation::CompareSwap ||
                        access.operation == AtomicOperation::FloatCompareSwap;
  Transfer transfer{.instruction = &lowering.instruction,
                    .mover = atomic ? atomicMover(access.operation, access.bytes)
                                    : plainMover(access.direction, access.bytes, access.signExtend),
                    .data = data,
                    .second = static_cast<Slot>(data + (compares ? access.dwords() * kRow : 0)),
                    .bytes = access.bytes,
                    .site = static_cast<u8>(lowering.accessSite(access.direction != Direction::Load)),
                    .direction = access.direction};
  if (atomic) setFlushing(lowering, access, transfer);
  return transfer;
}

Transfer beginTransfer(Lowering& lowering, const MemoryAccess& access) {
  if (access.direction == Direction::Load) return beginLoad(lowering, access);
  Transfer transfer = makeTransfer(lowering, access, beginStore(lowering, access));
  if (access.second != nullptr) transfer.second = rowsOf(lowering, access.second);
  if (access.result != nullptr) transfer.returned = rowsOf(lowering, access.result);
  return transfer;
}

void finishTransfer(Lowering& lowering, const MemoryAccess& access, const Transfer& transfer) {
  if (access.direction != Direction::Load) return;
  const Slot loaded = transfer.data;
  if (access.form == Form::WithLds) return emitWithLds(lowering, access, loaded);
  const Slot result = rowsOf(lowering, access.result);
  if (access.form == Form::Transposed) {
    const Transposer transpose = transposerFor(access, lowering.waveSize());
    emitAs(
        lowering,
        op::Transpose{result, loaded, access.result->count, access.dwords(), access.elementBits, transpose},
        [=](Wave& wave) {
          if (wave.exec() != 0) transpose(wave.file + result, wave.file + loaded);
        });
  } else if (access.half != isa::Half::Whole) {
    emitHalfLoad(lowering, result, loaded, access.half);
  }
}

void emitHalfLoad(Lowering& lowering, Slot result, Slot loaded, isa::Half half) {
  const LaneArgument other = lowering.setting.sramEcc ? LaneArgument{kZeroSlot, 0} : LaneArgument{result};
  lowering.emitLanes<isa::insertField>(
      result, isa::kExec, {{loaded}, other, settingOf(half == isa::Half::High ? 16 : 0), settingOf(16)});
}

}  // namespace gcnkit::emu
