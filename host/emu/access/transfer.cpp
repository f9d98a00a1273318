#include "emu/access/transfer.h"

#include <array>

#include "emu/access/bounds.h"

namespace gcnkit::emu {
namespace {

std::byte* pointerTo(const LaneAddresses& addresses, unsigned lane) {
  return reinterpret_cast<std::byte*>(addresses.base + addresses.offsets[lane]);
}

// Calls move(lane, pointer) for each lane, in a loop that the compiler can vectorise where that is possible.
template <unsigned kBytes, class Move>
[[gnu::always_inline]] inline void forEachAddress(const Wave& wave, LaneAddresses addresses, bool contiguous,
                                                  Move move) {
  const unsigned size = wave.size;
  if (contiguous) {
    std::byte* first = pointerTo(addresses, 0);
    for (unsigned chunk = 0; chunk < size; chunk += kChunkLanes) {
#pragma clang loop vectorize(assume_safety) unroll(disable)
      for (std::size_t lane = 0; lane < kChunkLanes; ++lane)
        move(chunk + lane, first + (chunk + lane) * kBytes);
    }
  } else if (addresses.lanes == wave.allLanes) {
#pragma clang loop unroll_count(8)
    for (std::size_t lane = 0; lane < size; ++lane) move(lane, pointerTo(addresses, lane));
  } else {
    forEachLane(addresses.lanes, [&](unsigned lane) { move(lane, pointerTo(addresses, lane)); });
  }
}

template <class Element, unsigned kCount>
void load(const Wave& wave, u32* rows, const LaneAddresses& addresses, bool contiguous) {
  forEachAddress<sizeof(Element) * kCount>(
      wave, addresses, contiguous, [=](std::size_t lane, const std::byte* from) {
        for (unsigned row = 0; row < kCount; ++row) {
          Element element;
          __builtin_memcpy(&element, from + row * sizeof element, sizeof element);
          rows[row * kRow + lane] = static_cast<u32>(element);  // NOLINT(bugprone-signed-char-misuse)
        }
      });
}

template <class Element, unsigned kCount>
void store(const Wave& wave, u32* rows, const LaneAddresses& addresses, bool contiguous) {
  forEachAddress<sizeof(Element) * kCount>(wave, addresses, contiguous, [=](std::size_t lane, std::byte* to) {
    for (unsigned row = 0; row < kCount; ++row) {
      const auto element = static_cast<Element>(rows[row * kRow + lane]);
      __builtin_memcpy(to + row * sizeof element, &element, sizeof element);
    }
  });
}

template <class Element, unsigned kCount = 1>
Mover loadOrStore(const isa::MemoryAccess& access) {
  return access.direction == isa::Direction::Load ? load<Element, kCount> : store<Element, kCount>;
}

Mover moverFor(const isa::MemoryAccess& access) {
  switch (access.bytes) {
    case 1: return access.signExtend ? load<i8, 1> : loadOrStore<u8>(access);
    case 2: return access.signExtend ? load<i16, 1> : loadOrStore<u16>(access);
    case 4: return loadOrStore<u32>(access);
    case 8: return loadOrStore<u32, 2>(access);
    case 12: return loadOrStore<u32, 3>(access);
    default: return loadOrStore<u32, 4>(access);
  }
}

// In a grid-stride loop a wave's accesses are far apart, and the host's own prefetcher does not follow them.
void prefetchNext(AccessSite& site, u64 address, unsigned bytes) {
  constexpr unsigned kLine = 64;
  constexpr unsigned kStridesAhead = 2;
  const u64 next = address + kStridesAhead * (address - std::exchange(site.lastAddress, address));
  if (!holds(site, next, bytes)) return;
  for (unsigned offset = 0; offset < bytes; offset += kLine)
    __builtin_prefetch(reinterpret_cast<const void*>(next + offset));
}

[[gnu::noinline]] void moveWatched(const Transfer& transfer, Wave& wave, const LaneAddresses& addresses) {
  std::array<std::array<std::byte, 16>, kMaxLanes> before;
  std::array<const std::byte*, kMaxLanes> places;
  forEachLane(addresses.lanes, [&](unsigned lane) {
    places[lane] = pointerTo(addresses, lane);
    std::memcpy(before[lane].data(), places[lane], transfer.bytes);
  });
  transfer.mover(wave, wave.file + transfer.data, addresses, false);
  forEachLane(addresses.lanes, [&](unsigned lane) {
    wave.changedMemory |= std::memcmp(before[lane].data(), places[lane], transfer.bytes) != 0;
  });
}

}  // namespace

Extent extentOf(const Wave& wave, const LaneAddresses& addresses, unsigned bytes) {
  const unsigned size = wave.size;
  if (addresses.lanes == wave.allLanes) {
    const u32 start = addresses.offsets[0];
    const u32 last = start + (size - 1) * bytes;
    if (addresses.offsets[size - 1] == last && last >= start) {
      Chunk expected = start + kLaneInChunk * bytes;
      Chunk differences = 0;
      for (unsigned first = 0; first < size; first += kChunkLanes, expected += kChunkLanes * bytes) {
        differences |= loadChunk(addresses.offsets + first) ^ expected;
      }
      if (__builtin_reduce_or(differences) == 0) return {start, last, true};
    }
  }
  Chunk lowest = ~0U;
  Chunk highest = 0;
  for (unsigned first = 0; first < size; first += kChunkLanes) {
    const Chunk offsets = loadChunk(addresses.offsets + first);
    const auto active = bitCast<Chunk>(testsOf(addresses.lanes, first));
    lowest = __builtin_elementwise_min(lowest, offsets | ~active);
    highest = __builtin_elementwise_max(highest, offsets & active);
  }
  return {__builtin_reduce_min(lowest), __builtin_reduce_max(highest), false};
}

void Transfer::move(Wave& wave, const LaneAddresses& addresses, bool contiguous) const {
  if (wave.watched && writes) [[unlikely]]
    return moveWatched(*this, wave, addresses);
  mover(wave, wave.file + data, addresses, contiguous);
}

void Transfer::toGlobal(Wave& wave, const LaneAddresses& addresses) const {
  if (addresses.lanes == 0) return;
  const Extent extent = extentOf(wave, addresses, bytes);
  const u64 first = addresses.base + extent.lowest;
  const u64 span = u64{extent.highest - extent.lowest} + bytes;
  if (!isAllocated(wave, site, first, span)) [[unlikely]] {
    // The lanes may yet be in several allocations.
    forEachLane(addresses.lanes, [&](unsigned lane) {
      const u64 address = addresses.base + addresses.offsets[lane];
      if (!isAllocated(wave, site, address, bytes)) failOutOfBounds(wave, *instruction, lane, address, bytes);
    });
  }
  if (extent.contiguous) prefetchNext(wave.sites[site], first, span);
  move(wave, addresses, extent.contiguous);
}

Transfer makeTransfer(Lowering& lowering, const isa::MemoryAccess& access, Slot data) {
  return {&lowering.instruction,
          moverFor(access),
          data,
          access.bytes,
          static_cast<u8>(lowering.accessSite()),
          access.direction != isa::Direction::Load};
}

}  // namespace gcnkit::emu
