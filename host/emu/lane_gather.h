#pragma once

#include "emu/wave.h"
#include "isa/lane_patterns.h"

// The primitive under DPP and the permutes: each lane reads some other lane.
namespace gcnkit::emu {

struct LaneMap {
  LaneMap() = default;
  LaneMap(isa::LanePattern pattern, int amount, unsigned waveSize);

  alignas(32) u32 from[kMaxLanes];
  u64 inRange = ~u64{0};
  // In a narrow map each eight lanes read from just these two sets of eight, which the host permutes at once.
  bool narrow = false;
  u8 octets[kMaxLanes / 8][2];
};

struct LaneGather {
  Slot result;
  Slot source;
  bool readsInactive = false;

  // Lanes with no source to read get zero. Returns the lanes that had one. The rows must differ.
  u64 operator()(Wave& wave, const LaneMap& map) const;
};

}  // namespace gcnkit::emu
