#include "emu/observers/access_costs.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <array>
#include <bit>

namespace gcnkit::emu {
namespace {

constexpr unsigned kMostBanks = 64;
constexpr u64 kSegmentBytes = 64;

// Only the LDS of 160 KiB has more than 32 banks for one wave.
unsigned banksOf(const Target& target) { return target.ldsBytes > 64 * 1024 ? kMostBanks : 32; }

// The lanes of one phase are served together, and only they can conflict.
unsigned phaseOf(unsigned lane, unsigned lanesOfPhase, bool pairsQuads) {
  constexpr unsigned kPhaseOfQuad[] = {0, 1, 2, 3, 1, 0, 3, 2};
  return pairsQuads ? lane / 32 * 4 + kPhaseOfQuad[lane / 4 % 8] : lane / lanesOfPhase;
}

}  // namespace

Cost ldsCycles(const Target& target, const MemoryEvent& event, unsigned bytesAtOnce) {
  const unsigned banks = banksOf(target);
  const unsigned dwords = (bytesAtOnce + 3) / 4;
  const unsigned lanesOfPhase = banks / std::bit_ceil(dwords);
  const bool pairsQuads =
      target.has(Feature::Mfma) && lanesOfPhase == 8 && event.direction == isa::Direction::Load;
  std::array<u64, kMaxLanes / 8> phases{};
  forEachLane(event.addresses.lanes,
              [&](unsigned lane) { phases[phaseOf(lane, lanesOfPhase, pairsQuads)] |= u64{1} << lane; });

  Cost cost;
  for (unsigned start = 0; start < event.bytes; start += bytesAtOnce) {
    for (const u64 lanes : phases) {
      if (lanes == 0) continue;
      llvm::SmallVector<u32, kMostBanks> touched;
      forEachLane(lanes, [&](unsigned lane) {
        for (unsigned dword = 0; dword < dwords; ++dword)
          touched.push_back((event.address(lane) + start) / 4 + dword);
      });
      // Lanes may share a dword for nothing, unless each must update it in turn.
      if (event.direction != isa::Direction::Atomic) {
        std::ranges::sort(touched);
        touched.erase(llvm::unique(touched), touched.end());
      }
      std::array<u8, kMostBanks> queued{};
      for (const u32 dword : touched) ++queued[dword & (banks - 1)];
      cost.actual += std::ranges::max(queued);
      ++cost.least;
    }
  }
  return cost;
}

Cost memorySegments(const MemoryEvent& event) {
  llvm::SmallVector<u64, kMaxLanes> addresses;
  forEachLane(event.addresses.lanes, [&](unsigned lane) { addresses.push_back(event.address(lane)); });
  if (!std::ranges::is_sorted(addresses)) std::ranges::sort(addresses);
  Cost cost;
  u64 bytes = 0;
  u64 end = 0;  // of what the lanes so far have touched
  for (const u64 address : addresses) {
    const u64 first = std::max(address, end);
    const u64 counted = std::max(address / kSegmentBytes, (end + kSegmentBytes - 1) / kSegmentBytes);
    end = address + event.bytes;
    bytes += end - first;
    cost.actual += (end + kSegmentBytes - 1) / kSegmentBytes - counted;
  }
  cost.least = (bytes + kSegmentBytes - 1) / kSegmentBytes;
  return cost;
}

}  // namespace gcnkit::emu
