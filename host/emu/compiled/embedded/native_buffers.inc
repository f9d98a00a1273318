#pragma once

#include "emu/access/scalar_address.h"
#include "emu/compiled/embedded/native_memory.inc"

// The same short cuts, for the accesses that may name a buffer resource.
namespace gcnkit::compiled {

template <Generation kGeneration>
struct InBuffer {
  u16 offsets;
  u16 resource;
  u16 scalarOffset;
  u64 immediate;

  template <bool kStores, unsigned kBytes>
  bool move(Wave* wave, Mask lanes, u32* data, unsigned site) const {
    const u32* s = fileOf(wave);
    const emu::BufferResource buffer(s + resource, kGeneration, false);
    const u64 skipped = s[scalarOffset] + immediate;
    return buffer.isRaw() && skipped + kBytes <= buffer.records &&
           moveGlobal<kStores, kBytes>(wave, lanes, data, site,
                                       Offsets{buffer.base + skipped, s + offsets,
                                               static_cast<u32>(buffer.records - skipped - kBytes)});
  }
};

template <unsigned kBytes>
inline bool loadScalars(Wave* wave, unsigned site, emu::ScalarAddress rule, u32* result) {
  const emu::ScalarAddress::Range range = rule.find(fileOf(wave));
  if (range.lostCarry || range.bytes != kBytes || !siteOf(wave, site).holds(range.address, kBytes))
    return false;
  __builtin_memcpy(result, reinterpret_cast<const void*>(range.address), kBytes);
  return true;
}

}  // namespace gcnkit::compiled
