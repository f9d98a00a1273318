#include <algorithm>

#include "emu/access/bounds.h"
#include "emu/access/buffer_resource.h"
#include "emu/fault.h"
#include "emu/lower/memory.h"

namespace gcnkit::emu {
namespace {

using isa::Direction;
using isa::MemoryAccess;

// Compilers widen a scalar load past the end of its object, as far as this boundary.
constexpr u64 kWideningBoundary = 16;

struct ScalarAddress {
  const isa::Instruction* instruction;
  i64 immediate;
  Slot base;
  Slot offset;
  u8 offsetShift;
  u8 bytes;
  u8 site;
  bool buffer;

  struct Range {
    u64 address;
    unsigned bytes;  // those that a buffer's range check leaves
  };

  // Each part of the address loses its low bits by itself.
  Range find(const Wave& wave) const {
    const u64 low = std::min<unsigned>(bytes, sizeof(u32)) - 1;
    u64 start = wave.read64(base);
    u64 size = 0;
    if (buffer) {
      // The fields used here are the same in every generation, and the stride is never scaled.
      const BufferResource resource(wave.file + base, Generation::Gfx10, false);
      start = resource.base;
      size = (u64{std::max(resource.stride, 1U)} * resource.records) & ~low;
    }
    const u64 variable = u64{wave.file[offset]} << offsetShift;
    if ((start & low) + (immediate & low) + (variable & low) > low) [[unlikely]] {
      warn(wave, *instruction, "alignment",
           "each part of this address loses its low bits before they are added, as the manuals say; clang "
           "assumes "
           "that only the sum does");
    }
    const u64 distance = (immediate & ~low) + (variable & ~low);
    return {(start & ~low) + distance,
            buffer ? static_cast<unsigned>(std::min<u64>(bytes, size - std::min(distance, size))) : bytes};
  }

  // Only a load may run on to the boundary.
  const void* check(Wave& wave, Range range, bool widens) const {
    const u64 lastLine = (range.address + range.bytes - 1) & ~(kWideningBoundary - 1);
    const u64 needed = !widens ? range.bytes : lastLine > range.address ? lastLine - range.address + 1 : 1;
    if (!isAllocated(wave, site, range.address, needed)) [[unlikely]]
      failOutOfBounds(wave, *instruction, kNoLane, range.address, range.bytes);
    return reinterpret_cast<const void*>(range.address);
  }
};

// Value is what memory holds: whole dwords, or an integer to extend.
template <class Value>
void emitLoad(Lowering& lowering, const ScalarAddress& address, Slot result) {
  lowering.emit([=](Wave& wave) {
    const ScalarAddress::Range range = address.find(wave);
    Value value{};
    if (range.bytes == sizeof value) [[likely]] {
      std::memcpy(&value, address.check(wave, range, sizeof value >= sizeof(u32)), sizeof value);
    } else if (range.bytes != 0) {
      std::memcpy(&value, address.check(wave, range, true), range.bytes);
    }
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

// A store or atomic is that of a vector instruction with one lane.
void emitWrite(Lowering& lowering, const MemoryAccess& access, const ScalarAddress& address, Slot registers) {
  const unsigned count = lowering.operand(0).count;
  Transfer transfer = makeTransfer(lowering, access, lowering.temporaryRows(count));
  const unsigned returned = access.result != nullptr ? access.dwords() : 0;
  if (returned != 0) transfer.returned = transfer.data;
  lowering.emit([=](Wave& wave) {
    const ScalarAddress::Range range = address.find(wave);
    const bool whole = range.bytes == transfer.bytes;
    u32* rows = wave.file + transfer.data;
    for (unsigned dword = 0; dword < count; ++dword) rows[dword * kRow] = wave.file[registers + dword];
    if (whole || (range.bytes != 0 && transfer.direction == Direction::Store)) {
      address.check(wave, range, false);
      (whole ? transfer : transfer.withBytes(range.bytes))
          .move(wave, {range.address, kZeroOffsets, 1}, Pattern::Scattered);
    }
    for (unsigned dword = 0; dword < returned; ++dword)
      wave.file[registers + dword] = whole ? rows[dword * kRow] : 0;
  });
}

}  // namespace

void lowerScalarMemory(Lowering& lowering, const MemoryAccess& access) {
  const isa::Operand& offset = lowering.operand(2);
  const ScalarAddress address{
      .instruction = &lowering.instruction,
      .immediate = offset.integer + lowering.number("offset"),
      .base = scalarOrZero(lowering, access.base).slot,
      .offset = lowering.scalarSource(offset).slot,
      .offsetShift = static_cast<u8>(access.space == isa::Space::ScalarScratch ? 6 : 0),
      .bytes = access.bytes,
      .site = static_cast<u8>(lowering.accessSite()),
      .buffer = access.space == isa::Space::ScalarBuffer};
  if (address.buffer && address.immediate < 0)
    lowering.refuse("a scalar buffer access cannot have a negative offset");
  const Slot registers = lowering.scalarDestination(lowering.operand(0));
  if (access.direction == Direction::Load) return loadEmitter(access)(lowering, address, registers);
  emitWrite(lowering, access, address, registers);
}

}  // namespace gcnkit::emu
