#pragma once

#include "emu/access/scalar_address.h"
#include "emu/compiled/embedded/cuda_wave.inc"

// One lane's access to each address space. Its `data` is the registers of a load or store, or an atomic's
// Target. Each space has a quick way, for when the whole warp can take it, and one that can do anything.
namespace gcnkit::compiled {

struct Shape {
  unsigned bytes;
  bool writes;
  bool signExtend;
  bool coherent;  // a load must see what other groups have stored

  constexpr unsigned alignment() const { return alignmentOf(bytes); }
};

struct Site {
  u32 window;
  u32 instruction;
};

// Where an atomic goes, once its address has been checked. Null for nowhere.
struct Target {
  char* place = nullptr;
};

template <unsigned kDwords>
struct alignas(kDwords == 3 ? 4 : 4 * kDwords) AlignedWords : Words<kDwords> {};

template <Shape kShape, class Unsigned, class Signed>
__forceinline__ void moveNarrow(char* place, u32& data) {
  if constexpr (kShape.writes) {
    *reinterpret_cast<Unsigned*>(place) = data;
  } else {
    Unsigned value;
    if constexpr (kShape.coherent) {
      value = *reinterpret_cast<volatile Unsigned*>(place);
    } else {
      value = *reinterpret_cast<Unsigned*>(place);
    }
    data = kShape.signExtend ? static_cast<u32>(static_cast<Signed>(value)) : value;
  }
}

template <Shape kShape, unsigned kDwords>
__forceinline__ void moveDwords(char* place, Words<kDwords>& data) {
#pragma unroll
  for (unsigned dword = 0; dword < kDwords; ++dword)
    moveNarrow<kShape, u32, i32>(place + 4 * dword, data.at[dword]);
}

template <Shape kShape, unsigned kDwords>
__forceinline__ void moveAligned(char* place, Words<kDwords>& data) {
  if constexpr (kShape.bytes == 1) {
    moveNarrow<kShape, u8, i8>(place, data.at[0]);
  } else if constexpr (kShape.bytes == 2) {
    moveNarrow<kShape, u16, i16>(place, data.at[0]);
  } else if constexpr (kShape.coherent || kDwords % 2 != 0) {
    moveDwords<kShape>(place, data);
  } else if constexpr (kShape.writes) {
    *reinterpret_cast<AlignedWords<kDwords>*>(place) = {data};
  } else {
    const AlignedWords<kDwords> loaded = *reinterpret_cast<AlignedWords<kDwords>*>(place);
    data = loaded;
  }
}

template <Shape>
__forceinline__ void moveAligned(char* place, Target& target) {
  target.place = place;
}

// AMD's loads and stores need no alignment, and NVIDIA's do.
template <Shape kShape, unsigned kDwords>
__noinline__ Words<kDwords> moveAnyhow(Site, char* place, Words<kDwords> data) {
  if (kShape.bytes >= 4 && reinterpret_cast<u64>(place) % 4 == 0) {
    moveDwords<kShape>(place, data);
    return data;
  }
  Words<kDwords> loaded{};
#pragma unroll
  for (unsigned byte = 0; byte < kShape.bytes; ++byte) {
    u32 value = data.at[byte / 4] >> byte % 4 * 8;
    moveNarrow<Shape{1, kShape.writes, false, kShape.coherent}, u8, i8>(place + byte, value);
    loaded.at[byte / 4] |= value << byte % 4 * 8;
  }
  if (kShape.signExtend) loaded.at[0] = isa::lowBits<i32>(loaded.at[0], 8 * kShape.bytes);
  return loaded;
}

template <Shape kShape>
Target moveAnyhow(Site site, char* place, Target) {
  if (reinterpret_cast<u64>(place) % kShape.bytes == 0) return {place};
  stop(Stop::Unsupported, site.instruction);
  return {};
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
    reinterpret_cast<u32*>(launch.seen)[site.window] = first + 1;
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

template <Shape kShape>
__forceinline__ Quick quickGlobal(Site site, u64 address) {
  return inWindow(site, address, kShape.alignment());
}

template <Shape kShape, class Data>
__noinline__ Data toGlobal(Data data, Site site, u64 address) {
  const Quick known = inWindow(site, address, 1);
  return moveAnyhow<kShape>(
      site, known.misses == 0 ? known.place : findOnCard(site, address, kShape.bytes, kShape.writes), data);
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

template <Shape kShape>
__forceinline__ Quick quickLds(Site, u32 address, u32 limit) {
  const u32 starts = isa::maximum(isa::minimum(limit, launch.ldsBytes) + 1, kShape.bytes) - kShape.bytes;
  const bool missed = address >= starts || address % kShape.alignment() != 0;
  return {missed, lds + (kQuickOnly && missed ? 0 : address)};
}

template <Shape kShape, class Data>
__noinline__ Data toLds(Data data, Site site, u32 address, u32 limit) {
  if (u64{address} + kShape.bytes <= isa::minimum(limit, launch.ldsBytes))
    return moveAnyhow<kShape>(site, lds + address, data);
  stop(Stop::PastLds, site.instruction, address);
  return data;
}

__forceinline__ bool pointsIntoScratch(u64 address) {
  return address - kScratchAddress <= u64{kScratchBytes} * kWaveSize;
}

template <Shape kShape>
__forceinline__ Quick quickScratch(Site, Scratch* scratch, u64 base, u32 offset) {
  const u64 skipped = base - kScratchAddress;
  const u64 at = skipped / kWaveSize + offset;
  const bool missed =
      skipped % (4 * kWaveSize) != 0 || at + kShape.bytes > kScratchBytes || at % kShape.alignment() != 0;
  return {missed, reinterpret_cast<char*>(scratch) + (missed ? 0 : at)};
}

template <Shape kShape, class Data>
__noinline__ Data toScratch(Data data, Site site, Scratch* scratch, u64 base, u32 offset) {
  const Quick last = quickScratch<Shape{1}>(site, scratch, base, offset + (kShape.bytes - 1));
  if (last.misses == 0 && offset <= kScratchBytes && !__is_same(Data, Target))
    return moveAnyhow<kShape>(site, last.place - (kShape.bytes - 1), data);
  stop(Stop::Unsupported, site.instruction);
  return data;
}

// No window is in an aperture.
template <Shape kShape>
__forceinline__ Quick quickFlat(Site site, Scratch*, u64, u64 address, i64 immediate) {
  return quickGlobal<kShape>(site, address + immediate);
}

// The aperture is chosen before the immediate is added.
template <Shape kShape, class Data>
__noinline__ Data toFlat(Data data, Site site, Scratch* scratch, u64 scratchBase, u64 address,
                         i64 immediate) {
  if (address >> 32 == kSharedAperture) return toLds<kShape>(data, site, address + immediate, ~0U);
  if (address >> 32 == kPrivateAperture)
    return toScratch<kShape>(data, site, scratch, scratchBase, address + immediate);
  return toGlobal<kShape>(data, site, address + immediate);
}

inline constexpr auto kGeneration = static_cast<Generation>(kGenerationNumber);

struct BufferLane {
  Words<4> resource;
  bool indexed;
  u32 lane;
  u32 index;
  u32 offset;
  u32 immediate;
  u32 skipped;  // the scalar offset
};

template <Shape kShape>
__forceinline__ Quick quickBuffer(Site site, Scratch*, BufferLane at) {
  const emu::BufferResource buffer(at.resource.at, kGeneration, false);
  const u64 offset = u64{at.offset} + at.immediate + at.skipped;
  const Quick quick = quickGlobal<kShape>(site, buffer.base + offset);
  return {(at.indexed || !buffer.isRaw() || offset + kShape.bytes > buffer.records) | quick.misses,
          quick.place};
}

// Each dword of a plain load or store is checked against the range by itself, and swizzled by itself.
template <Shape kShape, class Data>
__noinline__ Data toBuffer(Data data, Site site, Scratch* scratch, BufferLane at) {
  const emu::BufferResource buffer(at.resource.at, kGeneration, at.indexed);
  if (!at.indexed && buffer.hasLayoutOfScratch(kGeneration, kWaveSize) && pointsIntoScratch(buffer.base))
    return toScratch<kShape>(data, site, scratch, buffer.base + at.skipped, at.offset + at.immediate);
  if (buffer.type != 0) stop(Stop::Unsupported, site.instruction);
  const u32 skipped = buffer.foldsScalarOffset(kGeneration) ? 0 : at.skipped;
  const u32 offset = at.offset + at.immediate + (at.skipped - skipped);
  const u32 index = at.index + (buffer.addsLane ? at.lane : 0);
  const auto movePart = [&]<Shape kPart>(unsigned start, auto& part) {
    if (buffer.isInRange(kGeneration, index, offset, start + kPart.bytes, isa::minimum(kShape.bytes, 4U),
                         buffer.checksScalarOffset(kGeneration) ? skipped : 0)) {
      part = toGlobal<kPart>(part, site, buffer.base + skipped + buffer.place(index, offset + start));
    } else {
      part = {};
    }
  };
  if constexpr (__is_same(Data, Target) || kShape.bytes <= 4) {
    movePart.template operator()<kShape>(0, data);
  } else {
#pragma unroll
    for (unsigned dword = 0; dword < kShape.bytes / 4; ++dword) {
      Words<1> part{data.at[dword]};
      movePart.template operator()<Shape{4, kShape.writes, false, kShape.coherent}>(4 * dword, part);
      data.at[dword] = part.at[0];
    }
  }
  return data;
}

}  // namespace gcnkit::compiled
