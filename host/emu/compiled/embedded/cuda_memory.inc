#pragma once

#include "emu/access/scalar_address.h"
#include "emu/compiled/embedded/cuda_wave.inc"

// One lane's access to each address space. Its `data` is the registers of a load or store, or an atomic's Target.
namespace gcnkit::compiled {

struct Shape {
  unsigned bytes;
  bool writes;
  bool signExtend;
  bool coherent;  // a load must see what other groups have stored

  constexpr unsigned alignment() const { return bytes == 12 ? 4 : bytes; }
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
    const Unsigned value = kShape.coherent ? *reinterpret_cast<volatile Unsigned*>(place) : *reinterpret_cast<Unsigned*>(place);
    data = kShape.signExtend ? static_cast<u32>(static_cast<Signed>(value)) : value;
  }
}

template <Shape kShape, unsigned kDwords>
__forceinline__ void moveDwords(char* place, Words<kDwords>& data) {
#pragma unroll
  for (unsigned dword = 0; dword < kDwords; ++dword) moveNarrow<kShape, u32, i32>(place + 4 * dword, data.at[dword]);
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

template <Shape kShape, class Data>
__noinline__ Data searchAndMove(Site site, u64 address, u64 needed, Data data) {
  return moveAnyhow<kShape>(site, findOnCard(site, address, needed, kShape.writes), data);
}

__forceinline__ char* inWindow(const Window& window, u64 offset) {
  return static_cast<char*>(__cvta_global_to_generic(window.onCard + offset));
}

template <Shape kShape, class Data>
__forceinline__ void toGlobal(Site site, u64 address, Data& data) {
  const Window& window = windows[site.window];
  const u64 offset = address - window.first;
  if (__builtin_expect((offset < window.starts) & (address % kShape.alignment() == 0), true)) {
    moveAligned<kShape>(inWindow(window, offset), data);
  } else {
    data = searchAndMove<kShape>(site, address, kShape.bytes, data);
  }
}

template <Shape kShape, unsigned kDwords>
__noinline__ Words<kDwords> searchAndLoadScalars(Site site, emu::ScalarAddress::Range range) {
  Words<kDwords> data{};
  if (range.bytes == 0) return data;
  char* place = findOnCard(site, range.address, kShape.bytes < 4 ? range.bytes : range.neededIfWidened(), false);
  if constexpr (kShape.bytes < 4) return moveAnyhow<kShape>(site, place, data);
#pragma unroll
  for (unsigned dword = 0; dword < kDwords; ++dword) {
    if (4 * dword < range.bytes) moveNarrow<kShape, u32, i32>(place + 4 * dword, data.at[dword]);
  }
  return data;
}

template <Shape kShape, unsigned kDwords = (kShape.bytes + 3) / 4>
__forceinline__ Words<kDwords> loadScalars(Site site, emu::ScalarAddress::Range range) {
  const Window& window = windows[site.window];
  const u64 offset = range.address - window.first;
  if (__builtin_expect(kShape.bytes < 4 || offset >= window.starts || range.bytes != kShape.bytes, false))
    return searchAndLoadScalars<kShape, kDwords>(site, range);
  Words<kDwords> data;
  moveDwords<kShape>(inWindow(window, offset), data);
  return data;
}

template <Shape kShape, class Data>
__noinline__ Data toLdsAnyhow(Site site, u32 address, u32 limit, Data data) {
  if (u64{address} + kShape.bytes <= limit) return moveAnyhow<kShape>(site, lds + address, data);
  stop(Stop::PastLds, site.instruction, address);
  return data;
}

template <Shape kShape, class Data>
__forceinline__ void toLds(Site site, u32 address, u32 limit, Data& data) {
  limit = isa::minimum(limit, launch.ldsBytes);
  const u32 starts = isa::maximum(limit + 1, kShape.bytes) - kShape.bytes;
  if (__builtin_expect((address < starts) & (address % kShape.alignment() == 0), true)) {
    moveAligned<kShape>(lds + address, data);
  } else {
    data = toLdsAnyhow<kShape>(site, address, limit, data);
  }
}

// Each lane's scratch is an array of its own, so it can be reached only as the lane's private memory.
using Scratch = u32[kScratchBytes / 4 + 1];

__forceinline__ bool pointsIntoScratch(u64 address) { return address - kScratchAddress <= u64{kScratchBytes} * kWaveSize; }

template <Shape kShape, class Data>
__forceinline__ void toScratch(Site site, Scratch& scratch, u64 base, u32 offset, Data& data) {
  const u64 skipped = base - kScratchAddress;
  const u64 at = skipped / kWaveSize + offset;
  if (kScratchBytes == 0 || __is_same(Data, Target) || skipped % (4 * kWaveSize) != 0 || at + kShape.bytes > kScratchBytes) {
    stop(Stop::Unsupported, site.instruction);
  } else {
    data = moveAnyhow<kShape>(site, reinterpret_cast<char*>(scratch) + at, data);
  }
}

// The aperture is chosen before the immediate is added.
template <Shape kShape, class Data>
__forceinline__ void toFlat(Site site, Scratch& scratch, u64 scratchBase, u64 address, i64 immediate, Data& data) {
  if (address >> 32 == kSharedAperture) {
    data = toLdsAnyhow<kShape>(site, address + immediate, launch.ldsBytes, data);
  } else if (kScratchBytes != 0 && address >> 32 == kPrivateAperture) {
    toScratch<kShape>(site, scratch, scratchBase, address + immediate, data);
  } else {
    toGlobal<kShape>(site, address + immediate, data);
  }
}

struct BufferLane {
  Words<4> resource;
  bool indexed;
  u32 lane;
  u32 index;
  u32 offset;
  u32 immediate;
  u32 skipped;  // the scalar offset
};

// Each dword of a plain load or store is checked against the range by itself, and swizzled by itself.
template <Shape kShape, class Data>
__noinline__ Data toAnyBuffer(Site site, BufferLane at, Data data) {
  constexpr auto kGeneration = static_cast<Generation>(kGenerationNumber);
  const emu::BufferResource buffer(at.resource.at, kGeneration, at.indexed);
  if (buffer.type != 0) stop(Stop::Unsupported, site.instruction);
  const u32 skipped = buffer.foldsScalarOffset(kGeneration) ? 0 : at.skipped;
  const u32 offset = at.offset + at.immediate + (at.skipped - skipped);
  const u32 index = at.index + (buffer.addsLane ? at.lane : 0);
  const auto movePart = [&]<Shape kPart>(unsigned start, auto& part) {
    if (buffer.isInRange(kGeneration, index, offset, start + kPart.bytes, isa::minimum(kShape.bytes, 4U), buffer.checksScalarOffset(kGeneration) ? skipped : 0)) {
      toGlobal<kPart>(site, buffer.base + skipped + buffer.place(index, offset + start), part);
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

template <Shape kShape, class Data>
__forceinline__ void toBuffer(Site site, Scratch& scratch, BufferLane at, Data& data) {
  constexpr auto kGeneration = static_cast<Generation>(kGenerationNumber);
  const emu::BufferResource buffer(at.resource.at, kGeneration, false);
  const u64 offset = u64{at.offset} + at.immediate + at.skipped;
  if (!at.indexed && buffer.isRaw() && offset + kShape.bytes <= buffer.records) {
    toGlobal<kShape>(site, buffer.base + offset, data);
  } else if (kScratchBytes != 0 && !at.indexed && buffer.hasLayoutOfScratch(kGeneration, kWaveSize) && pointsIntoScratch(buffer.base)) {
    toScratch<kShape>(site, scratch, buffer.base + at.skipped, at.offset + at.immediate, data);
  } else {
    data = toAnyBuffer<kShape>(site, at, data);
  }
}

}  // namespace gcnkit::compiled
