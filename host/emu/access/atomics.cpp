#include <array>
#include <atomic>
#include <utility>

#include "emu/access/bounds.h"
#include "emu/access/transfer.h"

namespace gcnkit::emu {
namespace {

template <class T>
T readLane(const u32* rows, std::size_t lane) {
  return sizeof(T) == 4 ? rows[lane] : static_cast<T>(rows[lane] | u64{rows[kRow + lane]} << 32);
}

// Lanes that share an address take effect in the order of their numbers.
template <isa::AtomicOperation kOperation, class T>
[[gnu::flatten]] void update(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                             Pattern pattern) {
  const u64 base = addresses.base;
  const u32* offsets = addresses.offsets;
  const u32* data = wave.file + transfer.data;
  const u32* second = wave.file + transfer.second;
  const u64 ldsStart = reinterpret_cast<u64>(wave.lds.data());
  const bool inLds = base + offsets[__builtin_ctzll(addresses.lanes)] - ldsStart < wave.lds.size();
  const isa::Flushing flushing = inLds ? transfer.ldsFlushing : transfer.globalFlushing;

  alignas(64) u32 before[2 * kRow];
  const auto apply = [&](std::size_t lane, T old) {
    before[lane] = static_cast<u32>(old);
    if constexpr (sizeof(T) == 8) before[kRow + lane] = old >> 32;
    return isa::applyAtomic(kOperation, old, readLane<T>(data, lane), readLane<T>(second, lane), flushing);
  };
  const auto placeOf = [&](unsigned lane) -> T& {
    const u64 address = base + offsets[lane];
    if (address % sizeof(T) != 0) [[unlikely]]
      failMisaligned(wave, *transfer.instruction, lane, address - (inLds ? ldsStart : 0), sizeof(T));
    return *reinterpret_cast<T*>(address);
  };
  T changes = 0;
  // Only this host thread reaches the workgroup's LDS.
  const auto updateTogether = [&](T& place, auto applyAll) {
    const std::atomic_ref shared(place);
    T old = shared.load(std::memory_order_relaxed);
    T value = applyAll(old);
    if (inLds) {
      place = value;
    } else {
      while (!shared.compare_exchange_weak(old, value)) value = applyAll(old);
    }
    changes |= value ^ old;
  };

  u64 remaining = addresses.lanes;
  if (sizeof(T) == 4 && inLds && pattern == Pattern::Contiguous) {
    T* places = &placeOf(0);
    for (unsigned first = 0; first < wave.size; first += kChunkLanes) {
#pragma clang loop vectorize(assume_safety) vectorize_width(kHostLanes) unroll(disable)
      for (std::size_t lane = first; lane < first + std::size_t{kChunkLanes}; ++lane) {
        const T old = places[lane];
        places[lane] = apply(lane, old);
        changes |= places[lane] ^ old;
      }
    }
    remaining = 0;
  }
  // Lanes that share an address make one update. Looking for them stops when it no longer pays.
  while (remaining != 0) {
    const unsigned first = __builtin_ctzll(remaining);
    const u64 lanes = remaining & lanesWhere(wave, offsets, [wanted = offsets[first]](Chunk each) {
                        return each == wanted;
                      });
    if (__builtin_popcountll(lanes) < 3) break;
    updateTogether(placeOf(first), [&](T value) {
      forEachLane(lanes, [&](unsigned lane) { value = apply(lane, value); });
      return value;
    });
    remaining &= ~lanes;
  }
  forEachLane(remaining,
              [&](unsigned lane) { updateTogether(placeOf(lane), [&](T old) { return apply(lane, old); }); });

  wave.changedMemory |= changes != 0;
  if (transfer.returned != 0)
    mergeRows(wave, wave.file + transfer.returned, before, sizeof(T) / 4, addresses.lanes);
}

template <class T, std::size_t... kOperations>
constexpr auto moversOf(std::index_sequence<kOperations...>) {
  return std::array<Mover, sizeof...(kOperations)>{
      update<static_cast<isa::AtomicOperation>(kOperations), T>...};
}

template <class T>
constexpr auto kMovers = moversOf<T>(std::make_index_sequence<isa::kAtomicOperations>());

}  // namespace

Mover atomicMover(isa::AtomicOperation operation, unsigned bytes) {
  return (bytes == 4 ? kMovers<u32> : kMovers<u64>)[static_cast<std::size_t>(operation)];
}

}  // namespace gcnkit::emu
