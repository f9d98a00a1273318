#include "emu/access/buffer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "emu/access/buffer_resource.h"
#include "emu/access/scratch.h"
#include "emu/checks/hooks.h"
#include "emu/fault.h"
#include "isa/buffer_format.h"

namespace gcnkit::emu {
namespace {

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
    const bool foldsScalar = buffer.foldsScalarOffset(generation_);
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
    return buffer_.place(loadChunk(indices_ + first), loadChunk(offsets_ + first) + start);
  }

  u64 inRange(unsigned end, u32 skipped) const {
    u64 lanes = 0;
    for (unsigned first = 0; first < wave_.size; first += kChunkLanes) {
      lanes |= lanesOf(buffer_.isInRange(generation_, loadChunk(indices_ + first),
                                         loadChunk(offsets_ + first), end, partBytes_, skipped),
                       first);
    }
    return lanes;
  }

  u64 lanesInRange(unsigned end, u64 exec) const {
    const u64 counting = inRange(end, skipped_);
    if (BufferResource::checksScalarOffset(generation_) || skipped_ == 0) return counting;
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
  const bool observed = wave.observesGlobal;
  wave.observesGlobal |= wave.checks != nullptr && pointsIntoScratch(wave, buffer.base);
  GeneralAccess(wave, address, buffer, transfer).run(wave.exec());
  wave.observesGlobal = observed;
}

}  // namespace

void BufferAddress::run(Wave& wave, const Transfer& transfer) const {
  const u64 lanes = wave.exec();
  if (lanes == 0) return;
  if (wave.checks != nullptr) checks::onResource(wave, *transfer.instruction, wave.file + resource);
  if (index != 0 || formatted) return runGeneral(wave, *this, transfer);
  const BufferResource buffer(wave.file + resource, generation, false);
  const u32 skipped = scalarOffset.read32(wave);
  const u32* offsets = rowOrZeros(wave, offset);

  if (buffer.isRaw()) {
    const Extent extent = extentOf(wave, offsets, lanes, transfer.bytes);
    if (u64{extent.highest} + immediate + skipped + transfer.bytes <= buffer.records)
      return transfer.toGlobal(wave, {buffer.base + skipped + immediate, offsets, lanes}, extent);
  } else if (buffer.hasLayoutOfScratch(generation, wave.size) && pointsIntoScratch(wave, buffer.base)) {
    return transfer.toScratch(wave, buffer.base + skipped, offsets, immediate, lanes);
  }
  runGeneral(wave, *this, transfer);
}

void FormattedAccess::operator()(Wave& wave) const {
  if (wave.exec() == 0) return;
  const u32* resource = wave.file + address.resource;
  const bool loads = raw.direction == isa::Direction::Load;
  const BufferConversion<kRow> conversion(use, resource, address.generation, wave.size, [&](u32 code) {
    return isa::formatOfResource(address.generation, code);
  });
  if (!conversion.isAllowed(loads)) {
    fail(wave, *raw.instruction, Outcome::BadInstruction, "format",
         fmt::format("{} cannot use the format that {} gives", raw.instruction->mnemonic,
                     use.typed ? "it" : fmt::format("its resource's last dword, {:#010x},", resource[3])));
  }
  if (!loads) conversion.store(wave.file + raw.data, wave.file + values);
  if (conversion.bytes() != 0) {
    address.run(wave, raw.withBytes(conversion.bytes()));
  } else if (wave.checks != nullptr) {
    checks::onResource(wave, *raw.instruction, resource);
  }
  if (loads) conversion.load(wave.file + values, wave.file + raw.data);
}

}  // namespace gcnkit::emu
