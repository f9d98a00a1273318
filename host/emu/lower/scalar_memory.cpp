#include "emu/access/bounds.h"
#include "emu/checks/hooks.h"
#include "emu/fault.h"
#include "emu/lower/lane_routing.h"
#include "emu/lower/memory.h"

namespace gcnkit::emu {
namespace {

using isa::Direction;
using isa::MemoryAccess;

struct CheckedAddress {
  using Range = ScalarAddress::Range;

  ScalarAddress rule;
  const isa::Instruction* instruction;
  u8 site;

  Range find(const Wave& wave) const {
    const Range range = rule.find(wave.file);
    if (range.lostBits) [[unlikely]]
      reportLostBits(wave, range);
    return range;
  }

  [[gnu::noinline]] void reportLostBits(const Wave& wave, Range range) const {
    if (range.lostCarry) {
      warn(wave, *instruction, "alignment",
           "each part of this address loses its low bits before they are added, as the manuals say; clang "
           "assumes that only the sum does");
    } else if (wave.checks != nullptr) {
      checks::onMisalignedScalar(wave, *instruction, range.address);
    }
  }

  // Only a load may run on to the boundary.
  const void* check(Wave& wave, Range range, bool widens) const {
    const u64 needed = widens ? range.neededIfWidened() : range.bytes;
    if (!isAllocated(wave, site, range.address, needed)) [[unlikely]]
      failOutOfBounds(wave, *instruction, kNoLane, range.address, range.bytes);
    return reinterpret_cast<const void*>(range.address);
  }
};

// Value is what memory holds: whole dwords, or an integer to extend.
template <class Value>
void emitLoad(Lowering& lowering, const CheckedAddress& address, Slot result) {
  lowering.emit([=](Wave& wave) {
    const ScalarAddress::Range range = address.find(wave);
    Value value{};
    if (range.bytes == sizeof value) [[likely]] {
      std::memcpy(&value, address.check(wave, range, sizeof value >= sizeof(u32)), sizeof value);
    } else if (range.bytes != 0) {
      std::memcpy(&value, address.check(wave, range, true), range.bytes);
    }
    if (wave.checks != nullptr && range.bytes != 0)
      checks::onScalarLoad(wave, *address.instruction, result, range.address, range.bytes,
                           wave.sites[address.site]);
    if constexpr (sizeof value < sizeof(u32)) {
      wave.file[result] = static_cast<u32>(value);  // NOLINT(bugprone-signed-char-misuse)
    } else {
      std::memcpy(wave.file + result, &value, sizeof value);
    }
  });
}

auto loadEmitter(const MemoryAccess& access) {
  switch (access.bytes) {
    case 1: return access.signExtend ? emitLoad<i8> : emitLoad<u8>;
    case 2: return access.signExtend ? emitLoad<i16> : emitLoad<u16>;
    case 4: return emitLoad<u32>;
    case 8: return emitLoad<u64>;
    case 12: return emitLoad<isa::Words<3>>;
    case 16: return emitLoad<isa::Words<4>>;
    case 32: return emitLoad<isa::Words<8>>;
    default: return emitLoad<isa::Words<16>>;
  }
}

void emitWrite(Lowering& lowering, const MemoryAccess& access, const CheckedAddress& address,
               Slot registers) {
  const unsigned count = lowering.operand(0).count;
  Transfer transfer = makeTransfer(lowering, access, lowering.temporaryRows(count));
  for (unsigned dword = 0; dword < count; ++dword) {
    lowering.emitCopy(transfer.data + dword * kRow,
                      lowering.broadcast({.slot = static_cast<Slot>(registers + dword)}), 1, kAllLanesSlot);
  }
  const unsigned returned = access.result != nullptr ? access.dwords() : 0;
  if (returned != 0) {
    // An atomic that is out of range returns zero.
    transfer.returned = lowering.temporaryRows(returned);
    for (unsigned dword = 0; dword < returned; ++dword)
      lowering.emitCopy(transfer.returned + dword * kRow, lowering.broadcast({}), 1, kAllLanesSlot);
  }
  emitAs(lowering, op::ScalarWrite{address.rule, transfer}, [=](Wave& wave) {
    const ScalarAddress::Range range = address.find(wave);
    const bool whole = range.bytes == transfer.bytes;
    if (!whole && (range.bytes == 0 || transfer.direction == Direction::Atomic)) return;
    address.check(wave, range, false);
    (whole ? transfer : transfer.withBytes(range.bytes)).toGlobal(wave, {range.address, kZeroOffsets, 1});
  });
  for (unsigned dword = 0; dword < returned; ++dword)
    emitReadLane(lowering, registers + dword, transfer.returned + dword * kRow, {});
}

}  // namespace

void lowerScalarMemory(Lowering& lowering, const MemoryAccess& access) {
  const isa::Operand& offset = lowering.operand(2);
  const ScalarAddress rule{.immediate = offset.integer + lowering.number("offset"),
                           .base = scalarOrZero(lowering, access.base).slot,
                           .offset = lowering.scalarSource(offset).slot,
                           .offsetShift = static_cast<u8>(access.space == isa::Space::ScalarScratch ? 6 : 0),
                           .bytes = access.bytes,
                           .buffer = access.space == isa::Space::ScalarBuffer};
  const CheckedAddress address{rule, &lowering.instruction, static_cast<u8>(lowering.accessSite())};
  if (rule.buffer && rule.immediate < 0)
    lowering.refuse("a scalar buffer access cannot have a negative offset");
  const Slot registers = lowering.scalarDestination(lowering.operand(0));
  if (access.direction != Direction::Load) return emitWrite(lowering, access, address, registers);
  describe(lowering, op::ScalarLoad{rule, registers, access.signExtend});
  loadEmitter(access)(lowering, address, registers);
}

}  // namespace gcnkit::emu
