#include <fmt/core.h>

#include <algorithm>

#include "emu/access/dword_step.h"
#include "emu/access/scratch.h"
#include "emu/fault.h"
#include "emu/lower/memory.h"

// The flat, global and scratch instructions, which share an encoding.
namespace gcnkit::emu {
namespace {

using isa::MemoryAccess;

// Puts the short cut for consecutive dwords before an action that serves any addresses.
template <bool kWide, class General>
void emitGlobal(Lowering& lowering, const Transfer& transfer, Slot address, Slot base, i64 immediate,
                const General& general) {
  if (transfer.bytes != sizeof(u32) || transfer.direction == isa::Direction::Atomic)
    return lowering.emit(general);
  const bool loads = transfer.direction == isa::Direction::Load;
  lowering.append(lowering.waveSize() == 64 ? dwordStep<64, kWide, General> : dwordStep<32, kWide, General>,
                  DwordAccess<General>{immediate, address, base, transfer.data, transfer.mask, transfer.site,
                                       loads, general});
}

// `address` is 0 where the instruction has no address in VGPRs.
void emitAccess(Lowering& lowering, const MemoryAccess& access, const Transfer& transfer, Slot address,
                i64 immediate) {
  const Generation generation = lowering.target.generation;
  const Scalar base = scalarOrZero(lowering, access.base);
  if (access.space == isa::Space::Flat) {
    describe(lowering, op::WideAccess{transfer, address, immediate, true});
    emitGlobal<true>(lowering, transfer, address, 0, immediate,
                     [=](Wave& wave) { transfer.toFlat(wave, wave.file + address, immediate, generation); });
  } else if (access.space == isa::Space::Scratch) {
    emitAs(lowering, op::ScratchAccess{transfer, address, base, immediate}, [=](Wave& wave) {
      const u64 lanes = wave.mask(transfer.mask);
      if (lanes == 0) return;
      transfer.toScratch(wave, flatScratchBase(wave, *transfer.instruction, generation),
                         address == 0 ? kZeroOffsets : wave.file + address, base.read32(wave) + immediate,
                         lanes);
    });
  } else if (access.address != nullptr && access.address->count == 2) {
    describe(lowering, op::WideAccess{transfer, address, immediate, false});
    emitGlobal<true>(lowering, transfer, address, 0, immediate,
                     [=](Wave& wave) { transfer.toWide(wave, wave.file + address, immediate); });
  } else {
    describe(lowering, op::GlobalAccess{transfer, base.slot, address, immediate});
    emitGlobal<false>(lowering, transfer, address, base.slot, immediate, [=, slot = base.slot](Wave& wave) {
      transfer.toGlobal(wave, {wave.read64(slot) + immediate, wave.file + address, wave.mask(transfer.mask)});
    });
  }
}

// A dword access for each register, which happens if its bit of M0 is set.
void lowerBlock(Lowering& lowering, const MemoryAccess& access, i64 immediate) {
  const Slot address = access.address == nullptr ? 0 : lastingAddress(lowering, access);
  const isa::Operand& registers = lowering.operand(access.direction == isa::Direction::Load ? 0 : 1);
  Transfer transfer = makeTransfer(
      lowering, access, lowering.vectorSlot({.kind = registers.kind, .index = registers.index, .count = 1}));
  transfer.mask = lowering.temporaryScalars(2);
  // The operand always names 32 registers, but only those that M0 picks need to exist.
  const unsigned count =
      std::min<unsigned>(registers.count, lowering.setting.descriptor.vgprs - registers.index);
  const auto missing = static_cast<u32>(~u64{0} << count);
  emitAs(lowering, op::FailIfSet{isa::kM0, missing}, [=, instruction = &lowering.instruction](Wave& wave) {
    if ((wave.file[isa::kM0] & missing) == 0) return;
    fail(wave, *instruction, Outcome::BadInstruction, "registers",
         fmt::format("m0 is {:#x}, and picks a VGPR past those that the kernel's descriptor allocates",
                     wave.file[isa::kM0]));
  });
  for (unsigned index = 0; index < count; ++index, transfer.data += kRow) {
    emitScalar<isa::lanesIfBitSet>(lowering, transfer.mask, {.slot = isa::kExec}, {.slot = isa::kM0},
                                   {.constant = index});
    emitAccess(lowering, access, transfer, address, immediate + i64{4} * index);
  }
}

}  // namespace

void lowerFlatMemory(Lowering& lowering, const MemoryAccess& access) {
  const i64 immediate = lowering.number("offset");
  if (access.form == isa::Form::Block) return lowerBlock(lowering, access, immediate);
  const Slot address = access.form == isa::Form::AddLane ? laneOffsets(lowering, access.bytes)
                       : access.space == isa::Space::Scratch && access.address == nullptr
                           ? 0
                           : rowsOf(lowering, access.address);
  const Transfer transfer = beginTransfer(lowering, access);
  emitAccess(lowering, access, transfer, address, immediate);
  finishTransfer(lowering, access, transfer);
}

}  // namespace gcnkit::emu
