#pragma once

#include "emu/compiled/embedded/apply.h"
#include "emu/compiled/embedded/cuda_launch.h"
#include "emu/entry_layout.h"
#include "isa/bits.h"

// A wave is a warp. In a wave64, thread t has lanes t and t + 32. Every thread has a copy of the scalars, so
// the warp's threads always take the kernel's branches together. The kernel's constants are defined before
// this.
namespace gcnkit::compiled {

using Index = unsigned;
inline constexpr Index kOwnLanes = kWaveSize / 32;
inline constexpr u32 kWarp = ~0U;
using Row = u32[kOwnLanes];

// Each lane has an array of its own, so a kernel can reach it only as that lane's private memory.
struct alignas(16) Scratch {
  u32 dwords[kScratchBytes / 4 + 4];
};

extern "C" {
__constant__ CardLaunch launch;
__constant__ Window windows[kWindows];
}
extern __shared__ __align__(16) char lds[];

__forceinline__ u32 laneOf(Index i) { return threadIdx.x % 32 + 32 * i; }

__forceinline__ bool has(Mask mask, Index i) {
  return ((i == 0 ? mask.low : mask.high) & 1U << laneOf(0)) != 0;
}

__forceinline__ bool isEmpty(Mask mask) { return (mask.low | mask.high) == 0; }

__forceinline__ u64 pair(u32 low, u32 high) { return low | u64{high} << 32; }

struct Flags {
  bool lanes[kOwnLanes];

  __forceinline__ void set(Index i, bool flag) { lanes[i] = flag; }
  __forceinline__ u32 half(Index i) const { return __ballot_sync(kWarp, lanes[i]); }
};

// Each thread may name another lane.
__forceinline__ u32 readLane(const Row& row, u32 lane) {
  const u32 low = __shfl_sync(kWarp, row[0], lane);
  if constexpr (kOwnLanes == 1) return low;
  const u32 high = __shfl_sync(kWarp, row[kOwnLanes - 1], lane);
  return (lane & 32) == 0 ? low : high;
}

__forceinline__ u32 firstLane(Mask mask) {
  return isa::maximum(isa::firstOneFromBottom(pair(mask.low, mask.high)), 0);
}

__forceinline__ void scatter(Row& result, const Row& source, const Row& targets, Mask exec) {
  for (Index i = 0; i < kOwnLanes; ++i) result[i] = 0;
  for (u64 lanes = pair(exec.low, exec.high); lanes != 0; lanes &= lanes - 1) {
    const u32 target = readLane(targets, isa::firstOneFromBottom(lanes));
    const u32 value = readLane(source, isa::firstOneFromBottom(lanes));
    for (Index i = 0; i < kOwnLanes; ++i) result[i] = target == laneOf(i) ? value : result[i];
  }
}

__forceinline__ Report& report() { return *reinterpret_cast<Report*>(launch.report); }

__noinline__ void record(Stop why, u32 instruction, u64 detail) {
  if (isFault(why)) {
    const u64 group = (u64{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    if (group < report().lowestGroup)
      atomicMin(reinterpret_cast<unsigned long long*>(&report().lowestGroup), group);
  }
  if (report().stop != 0 || atomicCAS(&report().stop, 0, static_cast<u32>(why)) != 0) return;
  report().instruction = instruction;
  report().detail = detail;
}

// The caller may go on, with any values: loops end at their next refuelling.
__forceinline__ void stop(Stop why, u32 instruction, u64 detail = 0) {
  if constexpr (kQuickOnly) {
    report().stop = static_cast<u32>(why == Stop::Budget ? why : Stop::NotQuick);
    if (why == Stop::Budget) report().instruction = instruction;
  } else {
    record(why, instruction, detail);
  }
}

// A quick build calls nothing when an access cannot go the quick way. It notes that here, to report later.
struct Misses {
  u32 any = 0;

  __forceinline__ void report() const {
    if (any != 0) stop(Stop::NotQuick, 0);
  }
  __forceinline__ ~Misses() { report(); }

  // Whether the warp must take the slow way.
  __forceinline__ bool divert(u32 missed) {
    if constexpr (!kQuickOnly) return __builtin_expect(__any_sync(kWarp, missed != 0), false);
    any |= missed;
    return false;
  }
};

// Instructions left. Each block takes its own, and a wave looks where it goes back.
struct Fuel {
  i32 left = kTank;
  u32 tanks = 0;

  // For when `left` has fallen below zero.
  __forceinline__ bool refuellingFails(u32 instruction, const Misses& misses) {
    misses.report();
    left = kTank;
    if (++tanks > launch.tanks) stop(Stop::Budget, instruction);
    __syncwarp();
    return __any_sync(kWarp, *static_cast<volatile u32*>(&report().stop) != 0);
  }
};

struct WavePlace {
  u32 index;
  u32 waves;  // of its group
};

// False for a wave that a partial group lacks. kGroupSize is zero unless every group has that size.
__forceinline__ bool startWave(u32* s, Row (&ids)[3], WavePlace& place) {
  if (launch.ldsBytes != 0) {
    for (u32 at = 4 * threadIdx.x; at < launch.ldsBytes; at += 4 * blockDim.x)
      *reinterpret_cast<u32*>(lds + at) = emu::kJunk;
    __syncthreads();
  }
  u32 id[] = {blockIdx.x, blockIdx.y, blockIdx.z};
  u32 size[] = {kGroupSize[0], kGroupSize[1], kGroupSize[2]};
#pragma unroll
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (!kQuickOnly) id[axis] *= launch.groupStrides[axis];
    if (kGroupSize[0] != 0) continue;
    size[axis] =
        isa::minimum(launch.groupSize[axis], launch.workItems[axis] - id[axis] * launch.groupSize[axis]);
  }
  const u32 items = size[0] * size[1] * size[2];
  const u32 wave = __shfl_sync(kWarp, threadIdx.x / 32, 0);  // tells the compiler that it is uniform
  if (kGroupSize[0] == 0 && wave * kWaveSize >= items) return false;

  constexpr emu::EntryLayout kLayout = ENTRY_LAYOUT;
  place = {wave, (items + kWaveSize - 1) / kWaveSize};
  kLayout.setSystemSgprs(s, id, wave, place.waves);
#pragma unroll
  for (Index i = 0; i < kOwnLanes; ++i) {
    u32 own[3] = {wave * kWaveSize + laneOf(i)};
    s[kExec + i] = kGroupSize[0] != 0 && items % kWaveSize == 0 ? ~0U : __ballot_sync(kWarp, own[0] < items);
    kLayout.findIds(own, size, [](u32 a, u32 b) { return a / b; });
    ids[0][i] = own[0];
    ids[1][i] = own[1];
    ids[2][i] = own[2];
  }
  if (kOwnLanes == 1) s[kExec + 1] = 0;
  return true;
}

}  // namespace gcnkit::compiled
