#include "emu/entry_state.h"

#include <algorithm>

#include "emu/dispatch.h"
#include "emu/lanes.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {
namespace {

// The buffer resource of a wave's scratch: swizzled in dwords, indexed by lane, and not range-checked.
std::array<u32, 4> scratchResource(const Wave& wave, const Target& target) {
  const auto address = reinterpret_cast<u64>(wave.scratch.data());
  constexpr u32 kSwizzle = 1U << 31;
  constexpr u32 kAddLane = 1U << 23;
  constexpr u32 kDwordElements = 1U << 19;  // a field that only gfx8 has
  const u32 indexStride = (wave.size == 64 ? 3U : 2U) << 21;
  const u32 format = target.generation == Generation::Gfx8   ? kDwordElements
                     : target.generation == Generation::Gfx9 ? 0
                                                             : target.rawBufferWord3 & ~(1U << 28);
  return {static_cast<u32>(address), static_cast<u32>(address >> 32) | kSwizzle, ~0U,
          format | indexStride | kAddLane};
}

void setUserSgprs(Wave& wave, const Dispatch& dispatch) {
  const KernelDescriptor& descriptor = dispatch.kernel.descriptor;
  u32* next = wave.file;
  const auto add = [&](bool enabled, const auto& value) {
    if (!enabled) return;
    std::memcpy(next, &value, sizeof value);
    next += std::span(&value, 1).size_bytes() / 4;
  };
  // gfx8 gives an offset from a hidden base, which here is the wave's own scratch, and a size.
  const u64 flatScratch = dispatch.target.generation == Generation::Gfx8
                              ? u64{dispatch.scratchBytes} << 32
                              : reinterpret_cast<u64>(wave.scratch.data());
  add(descriptor.privateSegmentBuffer, scratchResource(wave, dispatch.target));
  add(descriptor.dispatchPointer, dispatch.packet.address);
  add(descriptor.queuePointer, dispatch.queue.address);
  add(descriptor.kernargPointer, dispatch.kernarg.address);
  add(descriptor.dispatchId, u64{0});
  add(descriptor.flatScratchInit, flatScratch);
  add(descriptor.privateSegmentSize, dispatch.scratchBytes);

  const u64 preloadStart = descriptor.preloadOffsetDwords * sizeof(u32);
  if (descriptor.preloadDwords != 0 && preloadStart < dispatch.kernarg.size) {
    const u64 room = descriptor.userSgprs - std::min<u64>(descriptor.userSgprs, next - wave.file);
    const u64 bytes = std::min<u64>(descriptor.preloadDwords, room) * sizeof(u32);
    std::memcpy(next, reinterpret_cast<const void*>(dispatch.kernarg.address + preloadStart),
                std::min(bytes, dispatch.kernarg.size - preloadStart));
  }
}

void setSystemSgprs(Wave& wave, const Dispatch& dispatch) {
  const KernelDescriptor& descriptor = dispatch.kernel.descriptor;
  const unsigned next = dispatch.entryLayout.setSystemSgprs(wave.file, wave.group->id().data(),
                                                            wave.indexInGroup, wave.group->waveCount());
  if (!descriptor.privateSegment) return;
  if (dispatch.target.has(Feature::ArchitectedScratch)) {
    wave.write64(isa::kFlatScratch, reinterpret_cast<u64>(wave.scratch.data()));
  } else {
    wave.file[next] = 0;  // the wave's offset in scratch
  }
}

void setWorkItemIds(Wave& wave, const Dispatch& dispatch) {
  const auto [width, height, depth] = wave.group->size();
  const unsigned first = wave.indexInGroup * wave.size;
  const unsigned live = std::min(wave.size, width * height * depth - first);
  wave.write64(isa::kExec, ~u64{0} >> (64 - live));

  // Exact for numbers this small, and unlike integer division it is a vector instruction.
  const auto divide = [](Chunk numerator, u32 divisor) {
    using Floats = f32 __attribute__((ext_vector_type(kChunkLanes)));
    const Floats quotient =
        __builtin_convertvector(bitCast<ChunkTest>(numerator), Floats) / static_cast<f32>(divisor);
    return bitCast<Chunk>(__builtin_convertvector(quotient, ChunkTest));
  };
  for (unsigned lane = 0; lane < wave.size; lane += kChunkLanes) {
    Chunk ids[3] = {kLaneInChunk + (first + lane), 0, 0};
    dispatch.entryLayout.findIds(ids, wave.group->size().data(), divide);
    for (unsigned axis = 0; axis < dispatch.entryLayout.idVgprs(); ++axis) {
      storeChunk(wave.file + kVgprRows + axis * kRow + lane, ids[axis]);
    }
  }
}

void resetProgress(Wave& wave, const Dispatch& dispatch) {
  wave.mode = dispatch.entryMode;
  wave.nextInGang = nullptr;
  wave.state = WaveState::Running;
  wave.watched = wave.changedMemory = wave.readLds = wave.observesGlobal = false;
  wave.executed = 0;
}

}  // namespace

u32 entryModeOf(const KernelDescriptor& descriptor) {
  return descriptor.floatMode | (descriptor.dx10Clamp ? kModeDx10Clamp : 0) |
         (descriptor.ieeeMode ? kModeIeee : 0) | (descriptor.fp16Overflow ? kModeFp16Overflow : 0);
}

EntryLayout entryLayoutOf(const Dispatch& dispatch) {
  const KernelDescriptor& descriptor = dispatch.kernel.descriptor;
  return {.userSgprs = descriptor.userSgprs,
          .ttmp = dispatch.target.has(Feature::WorkgroupIdsInTtmp) ? isa::kTtmp : 0,
          .workgroupId = {descriptor.workgroupId[0], descriptor.workgroupId[1], descriptor.workgroupId[2]},
          .workgroupInfo = descriptor.workgroupInfo,
          .infoHasWaveIndex = dispatch.target.generation >= Generation::Gfx10,
          .packedIds = dispatch.target.has(Feature::PackedWorkItemIds),
          .idDimensions = descriptor.workItemIdDimensions};
}

void setEntryState(Wave& wave) {
  const Dispatch& dispatch = wave.group->dispatch();
  const KernelDescriptor& descriptor = dispatch.kernel.descriptor;
  wave.size = descriptor.waveSize;
  wave.allLanes = ~u64{0} >> (64 - wave.size);
  resetProgress(wave, dispatch);

  std::fill_n(wave.file, isa::kScc, kJunk);
  std::fill(wave.file + isa::kScc, wave.file + kAllLanesSlot, 0);
  wave.write64(kAllLanesSlot, wave.allLanes);
  std::fill_n(wave.file + kVgprRows, descriptor.vgprs * kRow, kJunk);
  std::fill_n(wave.file + kAgprRows, descriptor.agprs * kRow, kJunk);

  setUserSgprs(wave, dispatch);
  setSystemSgprs(wave, dispatch);
  setWorkItemIds(wave, dispatch);
}

void EntryImage::take(const Wave& wave, std::span<const Slot> chunks) {
  index_ = wave.indexInGroup;
  groupSize_ = wave.group->size();
  chunks_ = chunks;
  values_.resize(chunks.size());
  for (std::size_t at = 0; at < chunks.size(); ++at)
    std::memcpy(&values_[at], wave.file + chunks[at], sizeof(Chunk));
}

bool EntryImage::restore(Wave& wave, unsigned index, std::span<const Slot> chunks) const {
  if (chunks.empty() || chunks.data() != chunks_.data() || index != index_) return false;
  const Workgroup& group = *wave.group;
  const auto [x, y, z] = group.size();
  if (x != groupSize_[0] || y != groupSize_[1] || z != groupSize_[2]) return false;
  const Dispatch& dispatch = group.dispatch();
  resetProgress(wave, dispatch);
  for (const Line* value = values_.data(); const Slot chunk : chunks)
    storeChunk(wave.file + chunk, loadChunk(value++));
  dispatch.entryLayout.setSystemSgprs(wave.file, group.id().data(), index, group.waveCount());
  return true;
}

}  // namespace gcnkit::emu
