#pragma once

#include "emu/lanes.h"
#include "isa/lane_patterns.h"

// The primitive under DPP and the permutes: each lane reads some other lane.
namespace gcnkit::emu {

struct LaneMap {
  LaneMap() = default;
  LaneMap(isa::LanePattern pattern, int amount, unsigned waveSize);
  // From a row of lane numbers. Each row of 16 lanes reads within one aligned set of `reach` lanes.
  LaneMap(const u32* sources, unsigned reach, unsigned waveSize);

  alignas(64) u32 from[kMaxLanes];
  u64 inRange = ~u64{0};
  // In a narrow map each host vector of lanes reads from just two, which the host permutes at once.
  bool narrow = false;
  u8 parts[kMaxLanes / kHostLanes][2];
};

struct LaneGather {
  Slot result;
  Slot source;
  bool readsInactive = false;

  // Lanes with no source to read get zero. Returns the lanes that had one. The rows must differ.
  u64 operator()(Wave& wave, const LaneMap& map) const;
};

}  // namespace gcnkit::emu
