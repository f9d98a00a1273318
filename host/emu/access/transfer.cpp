#include "emu/access/transfer.h"

#include <algorithm>

#include "emu/access/bounds.h"
#include "emu/access/scratch.h"
#include "emu/checks/hooks.h"
#include "emu/lowering.h"

namespace gcnkit::emu {
namespace {

// Whether offsets[l] is offsets[0] + l * step in every lane.
template <unsigned kSize>
bool risesBy(const u32* offsets, u32 step) {
  Chunk expected = offsets[0] + kLaneInChunk * step;
  Chunk differences = 0;
  for (unsigned first = 0; first < kSize; first += kChunkLanes, expected += kChunkLanes * step)
    differences |= loadChunk(offsets + first) ^ expected;
  return __builtin_reduce_or(differences) == 0;
}

template <unsigned kSize>
[[gnu::always_inline]] inline Extent extentOfWave(const u32* offsets, u64 lanes, unsigned bytes) {
  Chunk lowest = ~0U;
  Chunk highest = 0;
  if (lanes == ~u64{0} >> (64 - kSize)) {
    const u32 start = offsets[0];
    const u32 last = offsets[kSize - 1];
    if (last == u64{start} + (kSize - 1) * bytes && risesBy<kSize>(offsets, bytes))
      return {start, last, Pattern::Contiguous};
    if (last == start && risesBy<kSize>(offsets, 0)) return {start, last, Pattern::Uniform};
    for (unsigned first = 0; first < kSize; first += kChunkLanes) {
      lowest = __builtin_elementwise_min(lowest, loadChunk(offsets + first));
      highest = __builtin_elementwise_max(highest, loadChunk(offsets + first));
    }
  } else {
    for (unsigned first = 0; first < kSize; first += kChunkLanes) {
      const auto active = bitCast<Chunk>(testsOf(lanes, first));
      lowest = __builtin_elementwise_min(lowest, loadChunk(offsets + first) | ~active);
      highest = __builtin_elementwise_max(highest, loadChunk(offsets + first) & active);
    }
  }
  return {__builtin_reduce_min(lowest), __builtin_reduce_max(highest), Pattern::Scattered};
}

bool findAllocation(Wave& wave, const Transfer& transfer, u64 address, u64 bytes) {
  if (!isAllocated(wave, transfer.site, address, bytes)) return false;
  if (wave.checks != nullptr && transfer.direction != isa::Direction::Load)
    checks::onNewWrite(wave, transfer, address);
  return true;
}

// For an access outside the allocation that its site knows. The lanes may yet be in several.
[[gnu::noinline]] void checkAfresh(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                                   u64 first, u64 span) {
  if (findAllocation(wave, transfer, first, span)) return;
  forEachLane(addresses.lanes, [&](unsigned lane) {
    const u64 address = addresses.base + addresses.offsets[lane];
    if (!findAllocation(wave, transfer, address, transfer.bytes))
      failOutOfBounds(wave, *transfer.instruction, lane, address, transfer.bytes);
  });
}

// A negative offset may yet come back into range with the immediate.
[[gnu::noinline]] void toLdsWrapping(Wave& wave, const Transfer& transfer, const u32* offsets, u32 immediate,
                                     u64 lanes) {
  alignas(64) u32 addresses[kMaxLanes];
  addToLanes(wave, addresses, offsets, immediate);
  checkLds(wave, *transfer.instruction, addresses, lanes, transfer.bytes, wave.lds.size());
  transfer.toLds(wave, addresses, 0, lanes);
}

[[gnu::always_inline]] inline void checkAndMove(Wave& wave, const Transfer& transfer,
                                                const LaneAddresses& addresses, Extent extent) {
  const u64 first = addresses.base + extent.lowest;
  const u64 span = u64{extent.highest - extent.lowest} + transfer.bytes;
  if (!holds(wave.sites[transfer.site], first, span)) [[unlikely]]
    checkAfresh(wave, transfer, addresses, first, span);
  if (extent.pattern == Pattern::Contiguous) prefetchAhead(wave.sites[transfer.site], first, span);
  if (wave.observesGlobal) [[unlikely]]
    checks::onGlobal(wave, transfer, addresses);
  transfer.move(wave, addresses, extent.pattern);
}

// The usual 64-bit addresses: every lane is active, and has the same high dword, which is no aperture's.
template <unsigned kSize>
[[gnu::always_inline]] inline bool tryWholeWave(Wave& wave, const Transfer& transfer, const u32* addresses,
                                                i64 immediate) {
  constexpr u64 kAll = ~u64{0} >> (64 - kSize);
  const u64 high = addresses[kRow];
  const u64 lanes = kSize == 64 ? wave.read64(transfer.mask) : wave.file[transfer.mask];
  if (lanes != kAll || high >= kSharedAperture || !risesBy<kSize>(addresses + kRow, 0)) return false;
  checkAndMove(wave, transfer, {(high << 32) + immediate, addresses, kAll},
               extentOfWave<kSize>(addresses, kAll, transfer.bytes));
  return true;
}

bool tryWholeWave(Wave& wave, const Transfer& transfer, const u32* addresses, i64 immediate) {
  return wave.size == 64 ? tryWholeWave<64>(wave, transfer, addresses, immediate)
                         : tryWholeWave<32>(wave, transfer, addresses, immediate);
}

// Calls visit(high, lanes) for the lanes that share each high dword, which is nearly always all of them.
template <class Visit>
void forEachHighDword(const Wave& wave, const u32* high, u64 remaining, Visit visit) {
  while (remaining != 0) {
    const u32 top = high[__builtin_ctzll(remaining)];
    const u64 lanes = remaining & lanesWhere(wave, high, [=](Chunk tops) { return tops == top; });
    visit(top, lanes);
    remaining &= ~lanes;
  }
}

}  // namespace

[[gnu::always_inline]] Extent extentOf(const Wave& wave, const u32* offsets, u64 lanes, unsigned bytes) {
  return wave.size == 64 ? extentOfWave<64>(offsets, lanes, bytes) : extentOfWave<32>(offsets, lanes, bytes);
}

void Transfer::storeWatched(Wave& wave, const LaneAddresses& addresses, Pattern pattern) const {
  // What is there before and after is loaded into rows that are free between steps.
  const unsigned slots = (bytes + 3) / 4 * kRow;
  u32* before = wave.file + kPartialRows;
  std::fill_n(before, 2 * slots, 0);
  const Mover load = plainMover(isa::Direction::Load, bytes);
  Transfer look = *this;
  look.data = kPartialRows;
  load(wave, look, addresses, pattern);
  mover(wave, *this, addresses, pattern);
  look.data += slots;
  load(wave, look, addresses, pattern);
  wave.changedMemory |= !std::equal(before, before + slots, before + slots);
}

void Transfer::toGlobal(Wave& wave, const LaneAddresses& addresses, Extent extent) const {
  checkAndMove(wave, *this, addresses, extent);
}

void Transfer::toGlobal(Wave& wave, const LaneAddresses& addresses) const {
  if (addresses.lanes != 0)
    checkAndMove(wave, *this, addresses, extentOf(wave, addresses.offsets, addresses.lanes, bytes));
}

void Transfer::toWide(Wave& wave, const u32* addresses, i64 immediate) const {
  if (tryWholeWave(wave, *this, addresses, immediate)) return;
  forEachHighDword(wave, addresses + kRow, wave.mask(mask), [&](u64 high, u64 lanes) {
    toGlobal(wave, {(high << 32) + immediate, addresses, lanes});
  });
}

void Transfer::toFlat(Wave& wave, const u32* addresses, i64 immediate, Generation generation) const {
  if (tryWholeWave(wave, *this, addresses, immediate)) return;
  // The aperture is chosen before the immediate is added.
  forEachHighDword(wave, addresses + kRow, wave.mask(mask), [&](u64 high, u64 lanes) {
    if (high == kSharedAperture) {
      if (generation == Generation::Gfx8 && wave.checks != nullptr) checks::onFlatLds(wave, *this);
      toLds(wave, addresses, immediate, lanes);
    } else if (high == kPrivateAperture) {
      toScratch(wave, flatScratchBase(wave, *instruction, generation), addresses, immediate, lanes);
    } else {
      toGlobal(wave, {(high << 32) + immediate, addresses, lanes});
    }
  });
}

void Transfer::toLds(Wave& wave, const u32* offsets, u32 immediate, u64 lanes) const {
  if (lanes == 0) return;
  const Extent extent = extentOf(wave, offsets, lanes, bytes);
  if (u64{extent.highest} + immediate + bytes > wave.lds.size()) [[unlikely]]
    return toLdsWrapping(wave, *this, offsets, immediate, lanes);
  wave.readLds = direction == isa::Direction::Load;
  const LaneAddresses addresses{reinterpret_cast<u64>(wave.lds.data()) + immediate, offsets, lanes};
  if (wave.checks != nullptr) return checks::moveLds(wave, *this, addresses, extent);
  move(wave, addresses, extent.pattern);
}

}  // namespace gcnkit::emu
