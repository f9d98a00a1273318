#include <algorithm>

#include "emu/access/buffer_resource.h"
#include "emu/access/transfer.h"
#include "emu/fault.h"
#include "emu/lower/memory.h"

namespace gcnkit::emu {
namespace {

using Check = BufferResource::Check;

struct BufferAccess {
  Transfer whole;
  Transfer dword;  // one component of a wider access
  Scalar scalarOffset;
  u32 immediate;
  Slot resource;
  LaneArgument index;
  LaneArgument offset;
  Generation generation;

  // The lanes' indices and offsets, before swizzling.
  struct Position {
    alignas(64) u32 index[kMaxLanes];
    alignas(64) u32 offset[kMaxLanes];
  };

  void operator()(Wave& wave) const {
    const BufferResource buffer(wave.file + resource, generation, !index.uniform());
    const u64 exec = wave.exec();
    const u32 skipped = scalarOffset.read32(wave);
    const bool indexed =
        !index.uniform() || buffer.addsLane || buffer.check != Check::Bytes || buffer.swizzleBytes != 0;
    Position position;
    for (unsigned chunk = 0; chunk < wave.size / kChunkLanes; ++chunk) {
      const unsigned first = chunk * kChunkLanes;
      storeChunk(position.offset + first,
                 loadChunk(wave.file + offset.slot + chunk * offset.stride) + immediate);
      if (!indexed) continue;
      const Chunk lanes = buffer.addsLane ? kLaneInChunk + first : Chunk{};
      storeChunk(position.index + first, loadChunk(wave.file + index.slot + chunk * index.stride) + lanes);
    }

    // Each dword is checked against the range by itself, and swizzled by itself.
    const unsigned partBytes = std::min<unsigned>(whole.bytes, sizeof(u32));
    const bool inOnePiece =
        whole.bytes == partBytes ||
        (buffer.swizzleBytes == 0 && (exec & ~inRange(wave, buffer, position, whole.bytes, skipped)) == 0);
    Transfer part = inOnePiece ? whole : dword;
    for (unsigned start = 0; start < whole.bytes; start += part.bytes, part.data += kRow) {
      const u64 lanes = exec & inRange(wave, buffer, position, start + part.bytes, skipped);
      if (skipped != 0 && generation == Generation::Gfx9)
        warnIfDisputed(wave, buffer, position, start + part.bytes, lanes);
      alignas(64) u32 placed[kMaxLanes];
      if (indexed) place(wave, buffer, position, start, placed);
      part.toGlobal(
          wave, {buffer.base + skipped + (indexed ? 0 : start), indexed ? placed : position.offset, lanes});
      if (!part.writes && lanes != exec) {
        forEachLane(exec & ~lanes, [&](unsigned lane) { wave.file[part.data + lane] = 0; });
      }
    }
  }

  // The lanes whose offset, taken `end` bytes further, stays within `limit`.
  u64 within(const Wave& wave, const Position& position, unsigned end, u32 limit) const {
    // Before gfx10 only the first byte of the last component counts.
    if (generation <= Generation::Gfx9) end -= std::min<unsigned>(whole.bytes, sizeof(u32)) - 1;
    if (limit < end) return 0;
    return lanesWhere(wave, position.offset, [last = limit - end](Chunk offsets) { return offsets <= last; });
  }

  u64 inRange(const Wave& wave, const BufferResource& buffer, const Position& position, unsigned end,
              u32 skipped) const {
    if (buffer.check == Check::None) return wave.allLanes;
    if (buffer.check == Check::RejectAll) return 0;
    if (buffer.check == Check::Bytes) {
      return within(
          wave, position, end,
          buffer.records - (generation == Generation::Gfx9 ? 0 : std::min(skipped, buffer.records)));
    }
    const u64 lanes =
        lanesWhere(wave, position.index, [&](Chunk indices) { return indices < buffer.records; });
    return buffer.check == Check::Index ? lanes : lanes & within(wave, position, end, buffer.stride);
  }

  void warnIfDisputed(const Wave& wave, const BufferResource& buffer, const Position& position, unsigned end,
                      u64 lanes) const {
    const u32 reduced = buffer.records - std::min(scalarOffset.read32(wave), buffer.records);
    if (buffer.check != Check::Bytes || (lanes & ~within(wave, position, end, reduced)) == 0) return;
    warn(wave, *whole.instruction, "range",
         "this access is in range only if the scalar offset is left out of the check, as the manual says; "
         "other sources count it");
  }

  static void place(const Wave& wave, const BufferResource& buffer, const Position& position, unsigned start,
                    u32* placed) {
    for (unsigned first = 0; first < wave.size; first += kChunkLanes) {
      const Chunk index = loadChunk(position.index + first);
      const Chunk offset = loadChunk(position.offset + first) + start;
      if (buffer.swizzleBytes == 0) {
        storeChunk(placed + first, index * buffer.stride + offset);
        continue;
      }
      const Chunk indexLow = index & (buffer.indexStride - 1);
      const Chunk offsetLow = offset & (buffer.swizzleBytes - 1);
      storeChunk(placed + first, (index - indexLow) * buffer.stride +
                                     (offset - offsetLow) * buffer.indexStride +
                                     indexLow * buffer.swizzleBytes + offsetLow);
    }
  }
};

}  // namespace

void lowerBufferMemory(Lowering& lowering, const isa::MemoryAccess& access) {
  const bool indexed = lowering.flag("idxen");
  const bool offset = lowering.flag("offen");
  const LaneArgument zeros{kZeroSlot, 0};
  const LaneArgument address =
      indexed || offset ? LaneArgument{lowering.vectorSlot(lowering.operand(1))} : zeros;
  const Slot data = lowering.vectorSlot(lowering.operand(0));
  lowering.emit(BufferAccess{.whole = makeTransfer(lowering, access, data),
                             .dword = makeTransfer(lowering, {access.space, access.direction}, data),
                             .scalarOffset = lowering.scalarSource(lowering.operand(3)),
                             .immediate = static_cast<u32>(lowering.number("offset")),
                             .resource = lowering.scalarSource(lowering.operand(2)).slot,
                             .index = indexed ? address : zeros,
                             .offset = offset ? address.dword(indexed ? 1 : 0) : zeros,
                             .generation = lowering.target.generation});
}

}  // namespace gcnkit::emu
