#pragma once

#include "emu/wave.h"

// No host memory is touched for a kernel until it has been checked here.
namespace gcnkit::emu {

inline bool holds(const AccessSite& site, u64 address, u64 bytes) {
  return address - site.first < site.size && bytes <= site.size - (address - site.first);
}

// Points the site at the allocation that holds the byte, if there is one.
void lookUp(const Wave& wave, AccessSite& site, u64 address);

// Whether all the bytes lie in one allocation.
inline bool isAllocated(Wave& wave, unsigned siteIndex, u64 address, u64 bytes) {
  AccessSite& site = wave.sites[siteIndex];
  if (holds(site, address, bytes)) [[likely]]
    return true;
  lookUp(wave, site, address);
  return holds(site, address, bytes);
}

// In a grid-stride loop a wave's accesses are far apart, and the host's own prefetcher does not follow them.
[[gnu::always_inline]] inline void prefetchAhead(AccessSite& site, u64 address, unsigned bytes) {
  constexpr unsigned kLine = 64;
  constexpr unsigned kStridesAhead = 3;
  site.stride = address - site.lastAddress;
  site.lastAddress = address;
  for (unsigned offset = 0; offset < bytes; offset += kLine)
    __builtin_prefetch(reinterpret_cast<const void*>(address + kStridesAhead * site.stride + offset));
}

inline constexpr int kNoLane = -1;
// Stops the launch, naming the lane, the address and the nearest buffer.
[[noreturn]] void failOutOfBounds(const Wave& wave, const isa::Instruction& instruction, int lane,
                                  u64 address, unsigned bytes);
// The same for LDS or scratch, whose size the note gives.
[[noreturn]] void failPastSize(const Wave& wave, const isa::Instruction& instruction, int lane,
                               std::string_view space, u64 address, unsigned bytes, std::string note);
[[noreturn]] void failMisaligned(const Wave& wave, const isa::Instruction& instruction, int lane, u64 address,
                                 unsigned alignment);

// Stops the launch if a lane passes the limit: the size of LDS, or a lower one in M0.
void checkLds(const Wave& wave, const isa::Instruction& instruction, const u32* addresses, u64 lanes,
              unsigned bytes, u32 limit);

}  // namespace gcnkit::emu
