#pragma once

#include "emu/compiled/embedded/cuda_wave.inc"

// Moves one lane's data at an address on the card that has been checked. The data is the registers of a load
// or store, or an atomic's Target.
namespace gcnkit::compiled {

struct Shape {
  unsigned bytes;
  bool writes;
  bool signExtend;
  bool coherent;    // a load must see what other groups have stored
  bool prefetches;  // what its next pass will load

  constexpr unsigned alignment() const { return alignmentOf(bytes); }
  constexpr Shape withBytes(unsigned part) const { return {part, writes, false, coherent}; }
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
    moveNarrow<kShape.withBytes(1), u8, i8>(place + byte, value);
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

}  // namespace gcnkit::compiled
