#include "emu/access/transfer.h"

#include <algorithm>
#include <array>
#include <utility>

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

// In a grid-stride loop a wave's accesses are far apart, and the host's own prefetcher does not follow them.
[[gnu::always_inline]] inline void prefetchAhead(const AccessSite& site, unsigned bytes) {
  constexpr unsigned kLine = 64;
  constexpr unsigned kStridesAhead = 4;
  const u64 ahead = site.lastAddress + kStridesAhead * site.stride;
  if (!holds(site, ahead, bytes)) return;
  for (unsigned offset = 0; offset < bytes; offset += kLine)
    __builtin_prefetch(reinterpret_cast<const void*>(ahead + offset));
}

[[gnu::always_inline]] inline void moveGlobal(Wave& wave, const Transfer& transfer,
                                              const LaneAddresses& addresses, Pattern pattern) {
  if (wave.observesGlobal) [[unlikely]]
    checks::onGlobal(wave, transfer, addresses);
  transfer.move(wave, addresses, pattern);
}

constexpr auto kDwordOffsets = [] {
  std::array<u32, kMaxLanes> offsets{};
  for (unsigned lane = 0; lane < kMaxLanes; ++lane) offsets[lane] = lane * sizeof(u32);
  return offsets;
}();

// A loop over dwords mostly moves on as it did last time. The lanes' addresses then only confirm a guess, so
// the CPU can start the access before they are known. `high` is null if the offsets have 32 bits.
template <unsigned kSize>
[[gnu::always_inline]] inline bool tryNextStride(Wave& wave, const Transfer& transfer, u64 base,
                                                 const u32* low, const u32* high, u64 lanes) {
  constexpr u64 kAll = ~u64{0} >> (64 - kSize);
  constexpr u32 kSpan = kSize * sizeof(u32);
  AccessSite& site = wave.sites[transfer.site];
  const u64 address = site.lastAddress + site.stride;
  const u64 offset = address - base;
  if (transfer.bytes != sizeof(u32) || lanes != kAll || !holds(site, address, kSpan) ||
      (high != nullptr ? static_cast<u32>(offset) : offset) > u32{0} - kSpan)
    return false;
  Chunk differences = 0;
  for (unsigned first = 0; first < kSize; first += kChunkLanes) {
    differences |= loadChunk(low + first) ^ (loadChunk(&kDwordOffsets[first]) + static_cast<u32>(offset));
    if (high != nullptr) differences |= loadChunk(high + first) ^ static_cast<u32>(offset >> 32);
  }
  if (__builtin_reduce_or(differences) != 0) return false;
  site.lastAddress = address;
  prefetchAhead(site, kSpan);
  if (wave.observesGlobal || wave.watched || transfer.direction == isa::Direction::Atomic) {
    moveGlobal(wave, transfer, {address, kDwordOffsets.data(), kAll}, Pattern::Contiguous);
  } else if (transfer.direction == isa::Direction::Load) {
    copyRow(wave.file + transfer.data, reinterpret_cast<const void*>(address), kSize);
  } else {
    copyRow(reinterpret_cast<void*>(address), wave.file + transfer.data, kSize);
  }
  return true;
}

[[gnu::always_inline]] inline bool tryNextStride(Wave& wave, const Transfer& transfer, u64 base,
                                                 const u32* low, const u32* high, u64 lanes) {
  return wave.size == 64 ? tryNextStride<64>(wave, transfer, base, low, high, lanes)
                         : tryNextStride<32>(wave, transfer, base, low, high, lanes);
}

// The lanes may yet be in several allocations.
[[gnu::noinline]] void checkEachLane(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses) {
  forEachLane(addresses.lanes, [&](unsigned lane) {
    const u64 address = addresses.base + addresses.offsets[lane];
    if (!isAllocated(wave, transfer.site, address, transfer.bytes))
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
  if (!isAllocated(wave, transfer.site, first, span)) [[unlikely]]
    checkEachLane(wave, transfer, addresses);
  if (extent.pattern == Pattern::Contiguous) {
    AccessSite& site = wave.sites[transfer.site];
    site.stride = first - std::exchange(site.lastAddress, first);
    prefetchAhead(site, span);
  }
  moveGlobal(wave, transfer, addresses, extent.pattern);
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

[[gnu::noinline]] bool tryWholeWave(Wave& wave, const Transfer& transfer, const u32* addresses,
                                    i64 immediate) {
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
  if (addresses.lanes != 0 &&
      !tryNextStride(wave, *this, addresses.base, addresses.offsets, nullptr, addresses.lanes))
    checkAndMove(wave, *this, addresses, extentOf(wave, addresses.offsets, addresses.lanes, bytes));
}

void Transfer::toWide(Wave& wave, const u32* addresses, i64 immediate) const {
  if (tryNextStride(wave, *this, immediate, addresses, addresses + kRow, wave.mask(mask)) ||
      tryWholeWave(wave, *this, addresses, immediate))
    return;
  forEachHighDword(wave, addresses + kRow, wave.mask(mask), [&](u64 high, u64 lanes) {
    toGlobal(wave, {(high << 32) + immediate, addresses, lanes});
  });
}

void Transfer::toFlat(Wave& wave, const u32* addresses, i64 immediate, Generation generation) const {
  if (tryNextStride(wave, *this, immediate, addresses, addresses + kRow, wave.mask(mask)) ||
      tryWholeWave(wave, *this, addresses, immediate))
    return;
  // The aperture is chosen before the immediate is added.
  forEachHighDword(wave, addresses + kRow, wave.mask(mask), [&](u64 high, u64 lanes) {
    if (high == kSharedAperture) {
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
  if (wave.checks != nullptr) return checks::moveLds(wave, *this, {immediate, offsets, lanes}, extent);
  move(wave, {reinterpret_cast<u64>(wave.lds.data()) + immediate, offsets, lanes}, extent.pattern);
}

}  // namespace gcnkit::emu
