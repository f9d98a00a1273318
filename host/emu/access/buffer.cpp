#include "emu/access/buffer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "emu/access/buffer_resource.h"
#include "emu/access/scratch.h"
#include "emu/fault.h"

namespace gcnkit::emu {
namespace {

using Check = BufferResource::Check;

const u32* rowOrZeros(const Wave& wave, Slot row) { return row == 0 ? kZeroOffsets : wave.file + row; }

// Any access to any kind of buffer.
class GeneralAccess {
 public:
  GeneralAccess(Wave& wave, const BufferAddress& address, const BufferResource& buffer,
                const Transfer& transfer)
      : wave_(wave),
        buffer_(buffer),
        transfer_(transfer),
        generation_(address.generation),
        partBytes_(std::min<unsigned>(transfer.bytes, sizeof(u32))),
        indivisible_(address.formatted || transfer.direction == isa::Direction::Atomic ||
                     transfer.bytes == partBytes_),
        skipped_(address.scalarOffset.read32(wave)) {
    // gfx12 swizzles the scalar offset with the rest.
    const bool foldsScalar = generation_ >= Generation::Gfx12 && buffer.swizzleBytes != 0;
    addToLanes(wave, offsets_, rowOrZeros(wave, address.offset),
               address.immediate + (foldsScalar ? std::exchange(skipped_, 0) : 0));
    for (unsigned first = 0; first < wave.size; first += kChunkLanes) {
      storeChunk(indices_ + first, loadChunk(rowOrZeros(wave, address.index) + first) +
                                       (buffer.addsLane ? kLaneInChunk + first : Chunk{}));
    }
  }

  // Each dword of a plain load or store is checked against the range by itself, and swizzled by itself.
  void run(u64 exec) const {
    const bool inOnePiece =
        indivisible_ || (buffer_.swizzleBytes == 0 && (exec & ~inRange(transfer_.bytes, skipped_)) == 0);
    Transfer part = inOnePiece ? transfer_ : transfer_.withBytes(partBytes_);
    for (unsigned start = 0; start < transfer_.bytes; start += part.bytes, part.data += kRow) {
      const u64 lanes = exec & lanesInRange(start + part.bytes, exec);
      alignas(64) u32 placed[kMaxLanes];
      for (unsigned first = 0; first < wave_.size; first += kChunkLanes)
        storeChunk(placed + first, place(first, start));
      part.toGlobal(wave_, {buffer_.base + skipped_, placed, lanes});
      if (lanes != exec) returnZeros(part, exec & ~lanes);
    }
  }

 private:
  Chunk place(unsigned first, unsigned start) const {
    const Chunk index = loadChunk(indices_ + first);
    const Chunk offset = loadChunk(offsets_ + first) + start;
    if (buffer_.swizzleBytes == 0) return index * buffer_.stride + offset;
    const Chunk indexLow = index & (buffer_.indexStride - 1);
    const Chunk offsetLow = offset & (buffer_.swizzleBytes - 1);
    return (index - indexLow) * buffer_.stride + (offset - offsetLow) * buffer_.indexStride +
           indexLow * buffer_.swizzleBytes + offsetLow;
  }

  // The lanes whose offset, taken `end` bytes further, stays within `limit`.
  u64 within(unsigned end, u32 limit) const {
    // Before gfx10 only the first byte of the last component counts.
    if (generation_ <= Generation::Gfx9) end -= partBytes_ - 1;
    if (limit < end) return 0;
    // gfx8 counts the bytes of the records before this one too.
    const bool fromStart = generation_ == Generation::Gfx8 && buffer_.swizzleBytes == 0;
    u64 lanes = 0;
    for (unsigned first = 0; first < wave_.size; first += kChunkLanes)
      lanes |= lanesOf((fromStart ? place(first, 0) : loadChunk(offsets_ + first)) <= limit - end, first);
    return lanes;
  }

  u64 inRange(unsigned end, u32 skipped) const {
    if (buffer_.check == Check::None) return wave_.allLanes;
    if (buffer_.check == Check::RejectAll) return 0;
    if (buffer_.check == Check::Bytes)
      return within(end, buffer_.records - std::min(skipped, buffer_.records));
    const u64 lanes = lanesWhere(wave_, indices_, [&](Chunk indices) { return indices < buffer_.records; });
    return buffer_.check == Check::Index ? lanes : lanes & within(end, buffer_.stride);
  }

  u64 lanesInRange(unsigned end, u64 exec) const {
    const u64 counting = inRange(end, skipped_);
    if (generation_ != Generation::Gfx9 || skipped_ == 0) return counting;
    const u64 leavingOut = inRange(end, 0);
    if (((leavingOut ^ counting) & exec) != 0) {
      warn(wave_, *transfer_.instruction, "range",
           "this access is in range only if the scalar offset is left out of the check, as the manual says; "
           "other sources count it");
    }
    return leavingOut;
  }

  void returnZeros(const Transfer& part, u64 lanes) const {
    const Slot rows = part.direction == isa::Direction::Load ? part.data : part.returned;
    for (unsigned row = 0; rows != 0 && row * sizeof(u32) < part.bytes; ++row)
      mergeRows(wave_, wave_.file + rows + row * kRow, kZeroOffsets, 1, lanes);
  }

  Wave& wave_;
  const BufferResource& buffer_;
  const Transfer& transfer_;
  Generation generation_;
  unsigned partBytes_;
  bool indivisible_;
  u32 skipped_;  // by the scalar offset
  // Before swizzling.
  alignas(64) u32 indices_[kMaxLanes];
  alignas(64) u32 offsets_[kMaxLanes];
};

[[gnu::noinline]] void runGeneral(Wave& wave, const BufferAddress& address, const Transfer& transfer) {
  const BufferResource buffer(wave.file + address.resource, address.generation, address.index != 0,
                              address.formatted);
  if (buffer.type != 0) {
    fail(wave, *transfer.instruction, Outcome::BadAddress, "resource",
         fmt::format("the resource of {} is not a buffer: its last dword, {:#010x}, gives the type {}",
                     transfer.instruction->mnemonic, wave.file[address.resource + 3], buffer.type));
  }
  GeneralAccess(wave, address, buffer, transfer).run(wave.exec());
}

}  // namespace

void BufferAddress::run(Wave& wave, const Transfer& transfer) const {
  const u64 lanes = wave.exec();
  if (lanes == 0) return;
  if (index != 0 || formatted) return runGeneral(wave, *this, transfer);
  const BufferResource buffer(wave.file + resource, generation, false);
  const u32 skipped = scalarOffset.read32(wave);
  const u32* offsets = rowOrZeros(wave, offset);

  if (buffer.type == 0 && buffer.check == Check::Bytes && !buffer.addsLane && buffer.swizzleBytes == 0) {
    const Extent extent = extentOf(wave, offsets, lanes, transfer.bytes);
    if (u64{extent.highest} + immediate + skipped + transfer.bytes <= buffer.records)
      return transfer.toGlobal(wave, {buffer.base + skipped + immediate, offsets, lanes}, extent);
  } else if (buffer.type == 0 && buffer.check == Check::None && buffer.addsLane && buffer.swizzleBytes == 4 &&
             buffer.indexStride == wave.size && generation < Generation::Gfx12 &&
             pointsIntoScratch(wave, buffer.base)) {
    return transfer.toScratch(wave, buffer.base + skipped, offsets, immediate, lanes);
  }
  runGeneral(wave, *this, transfer);
}

}  // namespace gcnkit::emu
