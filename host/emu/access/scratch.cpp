#include "emu/access/scratch.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "emu/access/bounds.h"
#include "emu/access/transfer.h"
#include "emu/checks/hooks.h"
#include "emu/dispatch.h"
#include "emu/fault.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {
namespace {

// From lane 0's private offset 0 to a lane's private offset.
template <class T>
T swizzled(T offset, T lane, u32 waveSize) {
  return (offset & ~3U) * waveSize + lane * 4 + (offset & 3);
}

[[noreturn]] void failUnsetFlatScratch(const Wave& wave, const isa::Instruction& instruction) {
  const bool architected = wave.group->dispatch().target.has(Feature::ArchitectedScratch);
  fail(wave, instruction, Outcome::BadAddress, "bounds",
       fmt::format("{} reaches scratch, but FLAT_SCRATCH is not set up: it holds {:#x}", instruction.mnemonic,
                   wave.read64(isa::kFlatScratch)),
       {},
       architected ? "set .amdhsa_enable_private_segment and .amdhsa_private_segment_fixed_size"
                   : "set it from the flat scratch init SGPRs and the wave's scratch offset");
}

[[noreturn]] void failPastScratch(const Wave& wave, const Transfer& transfer, unsigned lane, u64 offset) {
  failPastSize(wave, *transfer.instruction, lane, "scratch", offset, transfer.bytes,
               fmt::format("each work-item has {} bytes of scratch", wave.scratch.size() / wave.size));
}

// Whole dwords at one offset are rows of lanes in scratch too.
void moveRows(Wave& wave, const Transfer& transfer, u64 address, u64 lanes) {
  const unsigned size = wave.size;
  u32* inScratch = reinterpret_cast<u32*>(address);
  u32* row = wave.file + transfer.data;
  const bool loads = transfer.direction == isa::Direction::Load;
  for (unsigned done = 0; done < transfer.bytes; done += sizeof(u32), inScratch += size, row += kRow) {
    u32* to = loads ? row : inScratch;
    const u32* from = loads ? inScratch : row;
    if (lanes == wave.allLanes) {
      addToLanes(wave, to, from, 0);
      continue;
    }
    for (unsigned first = 0; first < size; first += kChunkLanes) {
      alignas(64) u32 old[kChunkLanes];  // blend needs what scratch lacks: a register's alignment
      storeChunk(old, loadChunk(to + first));
      storeChunk(to + first, blend(testsOf(lanes, first), loadChunk(from + first), old));
    }
  }
}

// The bytes of a misaligned access are not next to each other, so they pass through a copy in which they are.
void moveMisaligned(Wave& wave, const Transfer& transfer, u64 base, const u32* offsets, u64 lanes) {
  forEachLane(lanes, [&](unsigned lane) {
    if (transfer.direction == isa::Direction::Atomic && offsets[lane] % sizeof(u32) != 0)
      failMisaligned(wave, *transfer.instruction, lane, offsets[lane], transfer.bytes);
    const auto place = [&](u32 byte) {
      return reinterpret_cast<std::byte*>(base + swizzled(offsets[lane] + byte, lane, wave.size));
    };
    alignas(16) std::byte copy[16];
    for (unsigned byte = 0; byte < transfer.bytes; ++byte) copy[byte] = *place(byte);
    transfer.move(wave, {reinterpret_cast<u64>(copy), kZeroOffsets, u64{1} << lane}, Pattern::Scattered);
    for (unsigned byte = 0; byte < transfer.bytes; ++byte) *place(byte) = copy[byte];
  });
}

void moveSwizzled(Wave& wave, const Transfer& transfer, u64 base, const u32* offsets, u64 lanes) {
  const u32 partBytes = std::min<u32>(transfer.bytes, sizeof(u32));
  if ((lanes & lanesWhere(wave, offsets, [=](Chunk each) { return (each & 3) > 4 - partBytes; })) != 0)
    return moveMisaligned(wave, transfer, base, offsets, lanes);
  alignas(64) u32 placed[kMaxLanes];
  for (unsigned first = 0; first < wave.size; first += kChunkLanes)
    storeChunk(placed + first, swizzled<Chunk>(loadChunk(offsets + first), kLaneInChunk + first, wave.size));
  Transfer part = transfer.bytes == partBytes ? transfer : transfer.withBytes(partBytes);
  for (unsigned start = 0; start < transfer.bytes; start += partBytes, part.data += kRow)
    part.move(wave, {base + start * wave.size, placed, lanes}, Pattern::Scattered);
}

}  // namespace

u64 flatScratchBase(const Wave& wave, const isa::Instruction& instruction, Generation generation) {
  // On gfx8 its high half counts 256 bytes from a hidden base, which here is the wave's own scratch.
  const u64 base = generation == Generation::Gfx8 ? reinterpret_cast<u64>(wave.scratch.data()) +
                                                        (u64{wave.file[isa::kFlatScratch + 1]} << 8)
                                                  : wave.read64(isa::kFlatScratch);
  if (!pointsIntoScratch(wave, base)) [[unlikely]]
    failUnsetFlatScratch(wave, instruction);
  return base;
}

void Transfer::toScratch(Wave& wave, u64 base, const u32* offsets, u32 immediate, u64 lanes) const {
  if (lanes == 0) return;
  if (direction == isa::Direction::Atomic && bytes > sizeof(u32)) {
    fail(wave, *instruction, Outcome::BadAddress, "alignment",
         fmt::format("lane {} of {} reaches scratch, which has no 64-bit atomics", __builtin_ctzll(lanes),
                     instruction->mnemonic));
  }
  alignas(64) u32 sums[kMaxLanes];
  Extent extent{immediate, immediate, Pattern::Uniform};
  if (offsets != kZeroOffsets) {
    addToLanes(wave, sums, offsets, immediate);
    extent = extentOf(wave, sums, lanes, bytes);
  }

  // A stack pointer is part of the base, multiplied by the wave size.
  const u64 skipped = base - reinterpret_cast<u64>(wave.scratch.data());
  const auto fits = [&](u64 offset) {
    return skipped + (offset + bytes + 3) / 4 * 4 * wave.size <= wave.scratch.size();
  };
  if (!fits(extent.highest)) [[unlikely]] {
    forEachLane(lanes, [&](unsigned lane) {
      const u32 offset = offsets[lane] + immediate;
      if (!fits(offset)) failPastScratch(wave, *this, lane, skipped / wave.size + offset);
    });
  }

  if (wave.checks != nullptr) {
    const bool uniform = offsets == kZeroOffsets;
    checks::onScratch(wave, *this,
                      {(skipped >> std::countr_zero(wave.size)) + (uniform ? immediate : 0),
                       uniform ? offsets : sums, lanes},
                      uniform ? Extent{0, 0, extent.pattern} : extent);
  }
  if (extent.lowest == extent.highest && (base | extent.lowest | bytes) % sizeof(u32) == 0 &&
      direction != isa::Direction::Atomic && !wave.watched) {
    return moveRows(wave, *this, base + extent.lowest * wave.size, lanes);
  }
  if (offsets == kZeroOffsets) addToLanes(wave, sums, offsets, immediate);
  moveSwizzled(wave, *this, base, sums, lanes);
}

}  // namespace gcnkit::emu
