#pragma once

#include "isa/types.h"

// Which lane each lane reads, in the cross-lane instructions that have a fixed pattern.
namespace gcnkit::isa {

inline constexpr int kOutOfRange = -1;

// Each takes the reading lane and the modifier's number.
using LanePattern = int (*)(int lane, int amount);

constexpr int inRow(int lane, int position) {
  return position >= 0 && position < 16 ? (lane & ~15) + position : kOutOfRange;
}

struct DppPattern {
  const char* modifier;
  LanePattern source;
};

// quad_perm and dpp8 give a list, which is packed into `amount` with its first entry lowest.
constexpr int quadPermute(int lane, int amount) { return (lane & ~3) + (amount >> 2 * (lane & 3) & 3); }
constexpr int octetPermute(int lane, int amount) { return (lane & ~7) + (amount >> 3 * (lane & 7) & 7); }

inline constexpr DppPattern kDppPatterns[] = {
    {"quad_perm", quadPermute},
    {"dpp8", octetPermute},
    {"row_shl", [](int lane, int amount) { return inRow(lane, (lane & 15) + amount); }},
    {"row_shr", [](int lane, int amount) { return inRow(lane, (lane & 15) - amount); }},
    {"row_ror", [](int lane, int amount) { return inRow(lane, (lane - amount) & 15); }},
    {"row_mirror", [](int lane, int) { return lane ^ 15; }},
    {"row_half_mirror", [](int lane, int) { return lane ^ 7; }},
    {"row_xmask", [](int lane, int amount) { return lane ^ amount; }},
    {"row_share", inRow},
    {"row_newbcast", inRow},
    {"row_bcast", [](int lane, int last) { return (lane & ~last) - 1; }},
    {"wave_shl", [](int lane, int) { return lane < 63 ? lane + 1 : kOutOfRange; }},
    {"wave_shr", [](int lane, int) { return lane - 1; }},
    {"wave_rol", [](int lane, int) { return (lane + 1) & 63; }},
    {"wave_ror", [](int lane, int) { return (lane - 1) & 63; }},
};

// ds_swizzle_b32, by its offset field.
constexpr int swizzle(int lane, int offset) {
  if (offset < 0x8000) return (lane & 32) | ((((lane & offset) | offset >> 5) ^ offset >> 10) & 31);
  if (offset < 0xc000) return quadPermute(lane, offset);
  const int mask = offset & 31;
  const int rotation = (offset & 0x400) != 0 ? -(offset >> 5) : offset >> 5;
  const int moved = offset >= 0xe000 ? __builtin_bitreverse8(lane & 31) >> (3 + __builtin_popcount(mask))
                                     : (lane + rotation) & 31 & ~mask;
  return (lane & 32) | (lane & mask) | moved;
}

}  // namespace gcnkit::isa
