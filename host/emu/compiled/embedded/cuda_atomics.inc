#pragma once

#include "emu/compiled/embedded/cuda_memory.inc"
#include "isa/atomics.h"

// The whole warp calls these, for one lane of each thread. T is unsigned or unsigned long long.
namespace gcnkit::compiled {

using isa::AtomicOperation;

// Lanes that share an address make one update, in the order of their numbers. The threads stay together
// in the loops: if they part, NVIDIA's assembler wrongly takes them to have met again by the caller's next
// ballot.
template <AtomicOperation kOperation, class T>
__noinline__ T update(Target target, T data, T second, isa::Flushing inGlobal, isa::Flushing inLds) {
  T* const place = reinterpret_cast<T*>(target.place);
  const u32 peers = __match_any_sync(kWarp, reinterpret_cast<unsigned long long>(place));
  const isa::Flushing flushing = __isShared(place) ? inLds : inGlobal;
  const u32 leader = isa::firstOneFromBottom(peers);
  bool done = place == nullptr;
  T before = 0;
  const auto applyAll = [&](T value) {
    for (u32 lanes = done ? 0 : peers; __any_sync(kWarp, lanes != 0); lanes &= lanes - 1) {
      const u32 lane = isa::firstOneFromBottom(lanes);
      const T next = isa::applyAtomic<T>(kOperation, value, __shfl_sync(kWarp, data, lane),
                                         __shfl_sync(kWarp, second, lane), flushing);
      before = lane == laneOf(0) ? value : before;
      value = lanes != 0 ? next : value;
    }
    return value;
  };
  const auto byLeader = [&](auto action) {
    return __shfl_sync(kWarp, !done && laneOf(0) == leader ? action() : T{}, leader);
  };

  // Counters are too contended for retries.
  if constexpr (kOperation == AtomicOperation::Add) {
    const T total = applyAll(0);
    return before + byLeader([&] { return atomicAdd(place, total); });
  }
  for (T old = byLeader([&] { return *static_cast<volatile T*>(place); }); __any_sync(kWarp, !done);) {
    const T value = applyAll(old);
    const T found = byLeader([&] { return atomicCAS(place, old, value); });
    done |= found == old;
    old = found;
  }
  return before;
}

// Where nothing is returned, the order of these operations makes no difference.
template <AtomicOperation kOperation, class T>
__forceinline__ void updateBlindly(Target target, T data, T second, isa::Flushing inGlobal,
                                   isa::Flushing inLds) {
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
