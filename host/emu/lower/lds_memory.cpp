#include <algorithm>
#include <bit>

#include "emu/access/bounds.h"
#include "emu/fault.h"
#include "emu/lower/lane_routing.h"
#include "emu/lower/memory.h"

namespace gcnkit::emu {
namespace {

using isa::Direction;
using isa::Form;
using isa::MemoryAccess;

void emitPlainAccess(Lowering& lowering, const Transfer& transfer, Slot address, u32 immediate) {
  emitAs(lowering, op::LdsAccess{transfer, address, immediate},
         [=](Wave& wave) { transfer.toLds(wave, wave.file + address, immediate, wave.mask(transfer.mask)); });
}

void emitAccess(Lowering& lowering, const Transfer& transfer, Slot address, u32 immediate) {
  if (!lowering.target.has(Feature::LdsNeedsM0))
    return emitPlainAccess(lowering, transfer, address, immediate);
  // This LDS ends where M0 says, and ignores the address bits that would misalign a load or store.
  const u32 used = transfer.direction == Direction::Atomic ? ~0U : -u32{std::bit_ceil(transfer.bytes)};
  emitAs(lowering, op::LdsAccess{transfer, address, immediate, 0, used, true}, [=](Wave& wave) {
    alignas(64) u32 addresses[kMaxLanes];
    for (unsigned first = 0; first < wave.size; first += kChunkLanes)
      storeChunk(addresses + first, (loadChunk(wave.file + address + first) + immediate) & used);
    const u32 limit = wave.file[isa::kM0];
    if (limit < wave.lds.size())
      checkLds(wave, *transfer.instruction, addresses, wave.exec(), transfer.bytes, limit);
    transfer.toLds(wave, addresses, 0, wave.exec());
  });
}

void lowerTwoAddresses(Lowering& lowering, const MemoryAccess& access) {
  const u32 unit = access.bytes * access.offsetScale;
  const u32 offsets[] = {static_cast<u32>(lowering.number("offset0") * unit),
                         static_cast<u32>(lowering.number("offset1") * unit)};
  const Slot width = access.dwords() * kRow;
  Transfer first = beginTransfer(lowering, access);
  Transfer second = first;
  second.data = access.direction == Direction::Load ? first.data + width : first.second;
  if (access.direction != Direction::Atomic && offsets[1] == offsets[0] + access.bytes &&
      second.data == first.data + width && !lowering.target.has(Feature::LdsNeedsM0)) {
    return emitAccess(lowering, first.withBytes(2 * access.bytes), rowsOf(lowering, access.address),
                      offsets[0]);
  }

  const Slot result = first.returned;
  if (result != 0) {
    first.returned = lowering.temporaryRows(2 * access.dwords());
    second.returned = first.returned + width;
  }
  const Slot address = lastingAddress(lowering, access);
  emitAccess(lowering, first, address, offsets[0]);
  // Equal offsets make one access, with the first data.
  if (offsets[1] != offsets[0] || access.direction == Direction::Load) {
    emitAccess(lowering, second, address, offsets[1]);
  } else {
    second.returned = first.returned;
  }
  if (result == 0) return;
  lowering.emitCopy(result, {first.returned}, access.dwords());
  lowering.emitCopy(result + width, {second.returned}, access.dwords());
}

void lowerDataFromLds(Lowering& lowering, const MemoryAccess& access, u32 immediate) {
  const Slot address = rowsOf(lowering, access.address);
  const Slot target = lowering.compute<isa::targetInLds>({{address}, settingOf(immediate)}).slot;
  const Slot source = lowering.compute<isa::dataInLds>({{address}, settingOf(immediate)}).slot;
  const Slot data = lowering.temporaryRows(access.dwords());
  emitAccess(lowering, makeTransfer(lowering, {.bytes = access.bytes}, data), source, 0);
  emitAccess(lowering, makeTransfer(lowering, access, data), target, 0);
}

// The first active lane adds or subtracts for them all, and each gets the old value.
void lowerCounter(Lowering& lowering, const MemoryAccess& access, u32 immediate) {
  emitAs(lowering, op::Advice{}, [instruction = &lowering.instruction](Wave& wave) {
    const u32 m0 = wave.file[isa::kM0];
    if (wave.exec() == 0 || m0 == 0 || m0 >= wave.lds.size()) return;
    warn(
        wave, *instruction, "counter",
        "m0 is left out of this counter's address, as the CDNA4 and RDNA4 manuals say; other sources add it");
  });
  const Slot value = lowering.temporaryScalars(1);
  emitScalar<isa::countLanes>(lowering, value, {.slot = isa::kExec}, {.slot = kAllLanesSlot});
  Transfer transfer = makeTransfer(lowering, access, lowering.wholeRows(lowering.broadcast({.slot = value})));
  transfer.returned = transfer.data;
  transfer.mask = lowering.temporaryScalars(2);
  emitScalar<isa::lowestLane>(lowering, transfer.mask, {.slot = isa::kExec}, {.slot = kAllLanesSlot});
  emitPlainAccess(lowering, transfer, laneOffsets(lowering, 0), immediate);
  emitReadFirstLane(lowering, value, transfer.data);
  lowering.emitCopy(rowsOf(lowering, access.result), lowering.broadcast({.slot = value}), 1);
}

}  // namespace

void lowerLdsMemory(Lowering& lowering, const MemoryAccess& access) {
  if (access.form == Form::TwoAddress) return lowerTwoAddresses(lowering, access);
  const u32 immediate = lowering.number("offset");
  if (access.form == Form::DataFromLds) return lowerDataFromLds(lowering, access, immediate);
  if (access.form == Form::Counter) return lowerCounter(lowering, access, immediate);

  const Transfer transfer = beginTransfer(lowering, access);
  if (access.form == Form::AddLane) {
    constexpr u32 kUsedOfM0 = 0xffff;
    const Slot offsets = laneOffsets(lowering, access.bytes);
    emitAs(lowering, op::LdsAccess{transfer, offsets, immediate, kUsedOfM0}, [=](Wave& wave) {
      transfer.toLds(wave, wave.file + offsets, (wave.file[isa::kM0] & kUsedOfM0) + immediate, wave.exec());
    });
  } else {
    emitAccess(lowering, transfer, rowsOf(lowering, access.address), immediate);
  }
  finishTransfer(lowering, access, transfer);
}

}  // namespace gcnkit::emu
