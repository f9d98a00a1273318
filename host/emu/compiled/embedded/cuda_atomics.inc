#pragma once

#include "emu/compiled/embedded/cuda_memory.inc"
#include "isa/atomics.h"

// The whole warp calls these, for one lane of each thread. T is unsigned or unsigned long long.
namespace gcnkit::compiled {

using isa::AtomicOperation;

// Lanes that share an address make one update, in the order of their numbers.
template <AtomicOperation kOperation, class T>
__noinline__ T update(Target target, T data, T second, isa::Flushing inGlobal, isa::Flushing inLds) {
  T* const place = reinterpret_cast<T*>(target.place);
  const u32 peers = __match_any_sync(kWarp, reinterpret_cast<unsigned long long>(place));
  if (place == nullptr) return 0;
  const isa::Flushing flushing = __isShared(place) ? inLds : inGlobal;
  const u32 leader = isa::firstOneFromBottom(peers);
  T before = 0;
  const auto applyAll = [&](T value) {
    for (u32 lanes = peers; lanes != 0; lanes &= lanes - 1) {
      const u32 lane = isa::firstOneFromBottom(lanes);
      if (lane == laneOf(0)) before = value;
      value = isa::applyAtomic<T>(kOperation, value, __shfl_sync(peers, data, lane), __shfl_sync(peers, second, lane), flushing);
    }
    return value;
  };
  const auto byLeader = [&](auto action) { return __shfl_sync(peers, laneOf(0) == leader ? action() : T{}, leader); };

  // Counters are too contended for retries.
  if constexpr (kOperation == AtomicOperation::Add) {
    const T total = applyAll(0);
    return before + byLeader([&] { return atomicAdd(place, total); });
  }
  for (T old = byLeader([&] { return *static_cast<volatile T*>(place); });;) {
    const T value = applyAll(old);
    const T found = byLeader([&] { return atomicCAS(place, old, value); });
    if (found == old) return before;
    old = found;
  }
}

// Where nothing is returned, the order of these operations makes no difference.
template <AtomicOperation kOperation, class T>
__forceinline__ void updateBlindly(Target target, T data, T second, isa::Flushing inGlobal, isa::Flushing inLds) {
  T* const place = reinterpret_cast<T*>(target.place);
  if constexpr (kOperation == AtomicOperation::Add) {
    if (place != nullptr) atomicAdd(place, data);
  } else if constexpr (kOperation == AtomicOperation::Min) {
    if (place != nullptr) atomicMin(place, data);
  } else if constexpr (kOperation == AtomicOperation::Max) {
    if (place != nullptr) atomicMax(place, data);
  } else if constexpr (kOperation == AtomicOperation::Or) {
    if (place != nullptr) atomicOr(place, data);
  } else {
    update<kOperation>(target, data, second, inGlobal, inLds);
  }
}

}  // namespace gcnkit::compiled
