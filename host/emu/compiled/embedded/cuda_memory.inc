#pragma once

#include "emu/access/scalar_address.h"
#include "emu/compiled/embedded/cuda_moves.inc"

// Access to global memory, LDS and scratch. Each kind of address has a quick way, for when the whole warp can
// take it, and one that can do anything.
namespace gcnkit::compiled {

__forceinline__ void note(Seen& seen, u32 mirror, u64 address) {
  seen.mirror = mirror + 1;
  if ((threadIdx.x | blockIdx.x | blockIdx.y | blockIdx.z) != 0) return;
  if (seen.visits == 0) seen.first = address;
  if (seen.visits++ == kOwnLanes) seen.stride = address - seen.first;
}

__noinline__ char* findOnCard(Site site, u64 address, u64 bytes, bool writes) {
  auto* const mirrors = reinterpret_cast<Mirror*>(launch.mirrors);
  u32 first = 0;
  for (u32 count = launch.mirrorCount; count > 1; count -= count / 2) {
    if (mirrors[first + count / 2].address <= address) first += count / 2;
  }
  Mirror& mirror = mirrors[first];
  const u64 offset = address - mirror.address;
  auto* const spare = reinterpret_cast<char*>(report().spare);
  if (offset >= mirror.size || bytes > mirror.size - offset) {
    stop(Stop::NoMirror, site.instruction, address);
    return spare;
  }
  if (launch.seen != 0) {
    note(reinterpret_cast<Seen*>(launch.seen)[site.window], first, address);
    if (writes) return spare;
  }
  if (writes && mirror.written == 0) mirror.written = 1;
  return reinterpret_cast<char*>(mirror.onCard + offset);
}

struct Quick {
  u32 misses;   // not zero if the access cannot go this way
  char* place;  // aligned; in a quick build it is safe to use even then
};

__forceinline__ Quick inWindow(Site site, u64 address, unsigned alignment) {
  const Window& window = windows[site.window];
  const u64 offset = address - window.first;
  if constexpr (kQuickOnly) {
    const u32 safe = isa::minimum<u32>(offset & ~(alignment - 1), window.last);
    return {static_cast<u32>(offset >> 32) | (static_cast<u32>(offset) ^ safe),
            static_cast<char*>(__cvta_global_to_generic(window.onCard)) + safe};
  }
  return {offset >= window.starts || address % alignment != 0,
          static_cast<char*>(__cvta_global_to_generic(window.onCard + offset))};
}

struct Global {
  u64 address;
};

template <Shape kShape>
__forceinline__ Quick quickWay(Site site, Global at) {
  return inWindow(site, at.address, kShape.alignment());
}

template <Shape kShape, class Data>
__noinline__ Data anyWay(Data data, Site site, Global at) {
  const Quick known = inWindow(site, at.address, 1);
  char* place = known.misses == 0 ? known.place : findOnCard(site, at.address, kShape.bytes, kShape.writes);
  return moveAnyhow<kShape>(site, place, data);
}

template <Shape kShape, unsigned kDwords>
__noinline__ Words<kDwords> searchAndLoadScalars(Site site, emu::ScalarAddress::Range range) {
  Words<kDwords> data{};
  if (range.bytes == 0) return data;
  char* place =
      findOnCard(site, range.address, kShape.bytes < 4 ? range.bytes : range.neededIfWidened(), false);
  if constexpr (kShape.bytes < 4) return moveAnyhow<kShape>(site, place, data);
#pragma unroll
  for (unsigned dword = 0; dword < kDwords; ++dword) {
    if (4 * dword < range.bytes) moveNarrow<kShape, u32, i32>(place + 4 * dword, data.at[dword]);
  }
  return data;
}

template <Shape kShape, unsigned kDwords = (kShape.bytes + 3) / 4>
__forceinline__ Words<kDwords> loadScalars(Misses& misses, Site site, emu::ScalarAddress::Range range) {
  const Quick quick = inWindow(site, range.address, 1);
  const u32 missed = quick.misses | (kShape.bytes < 4 || range.bytes != kShape.bytes);
  if (!kQuickOnly && __builtin_expect(missed != 0, false))
    return searchAndLoadScalars<kShape, kDwords>(site, range);
  misses.any |= missed;
  Words<kDwords> data{};
  if constexpr (kShape.bytes >= 4) moveDwords<kShape>(quick.place, data);
  return data;
}

struct Lds {
  u32 address;
  u32 limit = ~0U;
};

template <Shape kShape>
__forceinline__ Quick quickWay(Site, Lds at) {
  const u32 starts = isa::maximum(isa::minimum(at.limit, launch.ldsBytes) + 1, kShape.bytes) - kShape.bytes;
  const bool missed = at.address >= starts || at.address % kShape.alignment() != 0;
  return {missed, lds + (kQuickOnly && missed ? 0 : at.address)};
}

template <Shape kShape, class Data>
__noinline__ Data anyWay(Data data, Site site, Lds at) {
  if (u64{at.address} + kShape.bytes <= isa::minimum(at.limit, launch.ldsBytes))
    return moveAnyhow<kShape>(site, lds + at.address, data);
  stop(Stop::PastLds, site.instruction, at.address);
  return data;
}

struct Private {
  Scratch* scratch;
  u64 base;
  u32 offset;
};

template <Shape kShape>
__forceinline__ Quick quickWay(Site, Private at) {
  const u64 skipped = at.base - kScratchAddress;
  const u64 byte = skipped / kWaveSize + at.offset;
  const bool missed =
      skipped % (4 * kWaveSize) != 0 || byte + kShape.bytes > kScratchBytes || byte % kShape.alignment() != 0;
  return {missed, reinterpret_cast<char*>(at.scratch) + (missed ? 0 : byte)};
}

template <Shape kShape, class Data>
__noinline__ Data anyWay(Data data, Site site, Private at) {
  const Quick last = quickWay<Shape{1}>(site, Private{at.scratch, at.base, at.offset + (kShape.bytes - 1)});
  if (last.misses == 0 && at.offset <= kScratchBytes && !__is_same(Data, Target))
    return moveAnyhow<kShape>(site, last.place - (kShape.bytes - 1), data);
  stop(Stop::Unsupported, site.instruction);
  return data;
}

struct Flat {
  Scratch* scratch;
  u64 scratchBase;
  u64 address;
  i64 immediate;
};

// No window is in an aperture.
template <Shape kShape>
__forceinline__ Quick quickWay(Site site, Flat at) {
  return quickWay<kShape>(site, Global{at.address + at.immediate});
}

// The aperture is chosen before the immediate is added.
template <Shape kShape, class Data>
__noinline__ Data anyWay(Data data, Site site, Flat at) {
  const u64 address = at.address + at.immediate;
  const auto offset = static_cast<u32>(address);
  if (at.address >> 32 == kSharedAperture) return anyWay<kShape>(data, site, Lds{offset});
  if (at.address >> 32 == kPrivateAperture)
    return anyWay<kShape>(data, site, Private{at.scratch, at.scratchBase, offset});
  return anyWay<kShape>(data, site, Global{address});
}

// Any address is safe.
__forceinline__ void prefetch(const char* place) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(place)));
}

// Something for each of a thread's lanes.
template <class T>
struct Own {
  T at[kOwnLanes];
};

// The whole warp calls this. Its threads do not keep in step by themselves, so they meet around each write.
template <Shape kShape, class Data, class Address>
__forceinline__ Own<Data> transfer(Misses& misses, Site site, Mask lanes, Own<Address> addresses,
                                   Own<Data> data) {
  if (kShape.writes) __syncwarp();
  Quick quick[kOwnLanes];
  u32 missed = 0;
#pragma unroll
  for (Index i = 0; i < kOwnLanes; ++i) {
    quick[i] = quickWay<kShape>(site, addresses.at[i]);
    missed |= has(lanes, i) ? quick[i].misses : 0;
  }
  if (misses.divert(missed)) {
#pragma unroll
    for (Index i = 0; i < kOwnLanes; ++i) {
      if (has(lanes, i)) data.at[i] = anyWay<kShape>(data.at[i], site, addresses.at[i]);
      __syncwarp();
    }
  } else {
#pragma unroll
    for (Index i = 0; i < kOwnLanes; ++i) {
      if (has(lanes, i)) moveAligned<kShape>(quick[i].place, data.at[i]);
      // A wave64 has enough loads in flight without it.
      if constexpr (kShape.prefetches && kQuickOnly && kWaveSize == 32)
        prefetch(quick[i].place + windows[site.window].stride);
      if (kShape.writes) __syncwarp();
    }
  }
  return data;
}

template <Shape kShape, class Data, class Address>
__noinline__ Own<Data> transferApart(Site site, Mask lanes, Own<Address> addresses, Own<Data> data) {
  Misses misses;
  return transfer<kShape>(misses, site, lanes, addresses, data);
}

// NVIDIA's compiler takes more than linear time over a kernel's branches, and this has none.
template <Shape kShape, class Data, class Address>
__forceinline__ Own<Data> transferByCall(Misses& misses, Site site, Mask lanes, Own<Address> addresses,
                                         Own<Data> data) {
  if constexpr (kQuickOnly) {
    return transfer<kShape>(misses, site, lanes, addresses, data);
  } else {
    return transferApart<kShape>(site, lanes, addresses, data);
  }
}

}  // namespace gcnkit::compiled
