#pragma once

#include "isa/modifiers.h"

// Functions of one lane, or of scalars, that are only a part of some instruction.
namespace gcnkit::isa {

constexpr u32 copyScalar(u32 value) { return value; }
constexpr u64 copyScalarPair(u64 value) { return value; }
constexpr u32 maskedScalar(u32 value, u32 mask) { return value & mask; }
constexpr u64 hasNoLanes(u64 mask, u64 allLanes) { return (mask & allLanes) == 0 ? 1 : 0; }
constexpr u64 lanesIfBitSet(u64 lanes, u32 bits, u32 position) {
  return (bits >> position % 32 & 1) != 0 ? lanes : 0;
}
constexpr u64 lowestLane(u64 mask, u64 allLanes) { return mask & -mask & allLanes; }
constexpr u32 countLanes(u64 mask, u64 allLanes) { return __builtin_popcountg(mask & allLanes); }

// The field is the bits of `mask`, which are next to each other.
constexpr u32 writeField(u32 whole, u32 value, u32 mask) {
  return (whole & ~mask) | (value << firstOneFromBottom(mask) & mask);
}

constexpr u32 readField(u32 whole, u32 mask) { return (whole & mask) >> firstOneFromBottom(mask); }

// The field of M0 that offsets a register operand.
struct RegisterIndex {
  u32 mask = 0;
  u32 shift = 0;
  u32 enable = 0;  // the bit of M0 that must be set, if any

  constexpr u32 in(u32 m0) const { return (m0 & enable) == enable ? m0 >> shift & mask : 0; }
};

constexpr u32 laneTimes(Lane lane, Selector stride) { return lane.value * stride.value; }

// The two addresses of an LDS instruction whose data is in LDS. The distance to that is a signed number of
// dwords: the offset's low 15 bits or, if its top bit is set, the address's high 15.
constexpr u32 targetInLds(u32 address, Selector offset) {
  return offset.value >> 15 != 0 ? address & 0x1ffff : address;
}

constexpr u32 dataInLds(u32 address, Selector offset) {
  const i32 distance = static_cast<i32>(offset.value >> 15 != 0 ? address : offset.value << 17) >> 17;
  return targetInLds(address, offset) + 4 * distance;
}

// The lane that a byte address of ds_permute or ds_bpermute names. `reach` has the bits that it can change.
constexpr u32 addressedLane(u32 address, Lane lane, Selector offset, Selector reach) {
  return ((address + offset.value) / 4 & reach.value) | (lane.value & ~reach.value);
}

// The lane that v_permlane16 and its kin read: one of this lane's row, or of the row `distance` away.
constexpr u32 laneInRow(u32 pick, Lane lane, Selector distance) {
  return (pick & 15) | ((lane.value & ~15U) ^ distance.value);
}

constexpr u32 laneInRowByNibbles(u32 low, u32 high, Lane lane, Selector distance) {
  return laneInRow((lane.value % 16 < 8 ? low : high) >> lane.value % 8 * 4, lane, distance);
}

}  // namespace gcnkit::isa
