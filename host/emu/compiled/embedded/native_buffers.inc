#pragma once

#include "emu/access/scalar_address.h"
#include "emu/compiled/embedded/native_memory.inc"

// The same short cuts, for the accesses that may name a buffer resource.
namespace gcnkit::compiled {

template <Generation kGeneration>
struct InBuffer {
  static constexpr bool kHasHigh = false;
  static constexpr u64 kNowhere = u64{1} << 63;
  u16 low;
  u16 resource;
  u16 scalarOffset;
  u16 bytes;
  u64 immediate;

  Origin origin(const u32* s) const {
    const emu::BufferResource buffer(s + resource, kGeneration, false);
    const u64 skipped = s[scalarOffset] + immediate;
    if (!buffer.isRaw() || skipped + bytes > buffer.records) return {kNowhere};
    return {buffer.base + skipped, static_cast<u32>(buffer.records - skipped - bytes)};
  }
  u64 differences(const u32* s, const u32* other) const {
    return (s[scalarOffset] ^ other[scalarOffset]) |
           (__builtin_memcmp(s + resource, other + resource, 16) != 0);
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
