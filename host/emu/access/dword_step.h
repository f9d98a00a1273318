#pragma once

#include "emu/access/bounds.h"
#include "emu/access/transfer.h"
#include "emu/step.h"

// The commonest access to global memory: every lane of the wave moves a dword, and they are consecutive.
namespace gcnkit::emu {

template <class General>
struct DwordAccess {
  i64 immediate;
  Slot address;
  Slot base;  // SGPRs that are added to 32-bit offsets
  Slot data;
  Slot mask;
  u8 site;
  bool loads;
  General general;  // an action that does the same for any addresses
};

// False if the access is of another kind, or needs more than the bounds that the site knows.
template <unsigned kSize, bool kWide, class General>
[[gnu::always_inline]] inline bool moveConsecutive(Wave& wave, const DwordAccess<General>& access) {
  constexpr u32 kSpan = kSize * sizeof(u32);
  const u32* low = wave.file + access.address;
  const u32* high = low + kRow;
  const bool whole = kSize == 64 ? wave.read64(access.mask) == ~u64{0} : wave.file[access.mask] == ~0U;
  if (!whole || low[kSize - 1] != u64{low[0]} + kSpan - sizeof(u32) || wave.observesGlobal || wave.watched)
    return false;
  Chunk differences = 0;
  for (unsigned first = 0; first < kSize; first += kChunkLanes) {
    differences |= loadChunk(low + first) ^ (low[0] + (kLaneInChunk + first) * u32{sizeof(u32)});
    if constexpr (kWide) differences |= loadChunk(high + first) ^ high[0];
  }
  const u64 address = (kWide ? u64{high[0]} << 32 : wave.read64(access.base)) + low[0] + access.immediate;
  AccessSite& site = wave.sites[access.site];
  if (__builtin_reduce_or(differences) != 0 || !holds(site, address, kSpan)) return false;
  prefetchAhead(site, address, kSpan);
  if (access.loads) {
    copyRow(wave.file + access.data, reinterpret_cast<const void*>(address), kSize);
  } else {
    copyRow(reinterpret_cast<void*>(address), wave.file + access.data, kSize);
  }
  return true;
}

// `kWide` is for 64-bit addresses in VGPRs.
template <unsigned kSize, bool kWide, class General>
void dwordStep(Wave& wave, const Step* step) {
  const auto& access = payloadOf<DwordAccess<General>>(step);
  forGang(wave, [&](Wave& member) __attribute__((always_inline)) {
    if (!moveConsecutive<kSize, kWide>(member, access)) access.general(member);
  });
  step = stepAfter<DwordAccess<General>>(step);
  [[clang::musttail]] return step->run(wave, step);
}

}  // namespace gcnkit::emu
