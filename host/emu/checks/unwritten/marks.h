#pragma once

#include "emu/wave.h"

// Each bit of the registers, LDS and scratch has a mark, which is set while its value is junk: nothing wrote
// it, or it was computed from such a bit.
namespace gcnkit::emu::checks {

// Where junk came from.
struct Origin {
  enum class Kind : u8 { Register, Lds, Scratch, Argument, PastEnd };

  const isa::Instruction* reader = nullptr;  // the first to read it
  u32 where = 0;                             // a register, an address, or a distance past the end
  Kind kind = Kind::Register;

  Origin readBy(const isa::Instruction& instruction) const {
    return {reader != nullptr ? reader : &instruction, where, kind};
  }
};

// A choice among the two halves of a dword.
inline constexpr u8 kLowHalf = 1;
inline constexpr u8 kHighHalf = 2;
inline constexpr u8 kBothHalves = 3;

constexpr u32 bitsOfHalves(unsigned halves) { return (halves & 1) * 0xffff | (halves >> 1) * 0xffff0000; }

constexpr unsigned halvesOfBits(u32 bits) {
  return ((bits & 0xffff) != 0 ? kLowHalf : 0) | (bits >> 16 != 0 ? kHighHalf : 0);
}

// The marks of one dword in each lane: a vector register, or a row of scratch. Nearly always a half is marked
// as a whole or not at all, and two lane masks say it all.
class Marks {
 public:
  void reset(u64 lanes, const Origin& origin) {
    halves_[0] = halves_[1] = lanes;
    origin_ = origin;
    detailed_ = false;
  }

  // The lanes with a mark in these halves.
  u64 lanes(unsigned halves = kBothHalves) const {
    return ((halves & kLowHalf) != 0 ? halves_[0] : 0) | ((halves & kHighHalf) != 0 ? halves_[1] : 0);
  }
  // Whether some half may be marked only in part.
  bool isDetailed() const { return detailed_; }
  const Origin& origin() const { return origin_; }
  u32 ofLane(unsigned lane) const {
    const u32 whole = bitsOfHalves((halves_[0] >> lane & 1) | (halves_[1] >> lane & 1) << 1);
    return detailed_ ? whole & bits_[lane] : whole;
  }
  void expand(u32* row) const;
  bool hasAny(u64 lanes, u32 bits) const;

  void clear(u64 lanes, unsigned halves = kBothHalves) {
    if ((halves & kLowHalf) != 0) halves_[0] &= ~lanes;
    if ((halves & kHighHalf) != 0) halves_[1] &= ~lanes;
  }
  void clearBits(u64 lanes, u32 bits);
  // The origin is kept only if these leave a mark.
  void mark(u64 lanes, unsigned halves, const Origin& origin);
  void assign(u64 lanes, const u32* row, const Origin& origin);
  void assignLane(unsigned lane, u32 bits, const Origin& origin);
  void copy(u64 lanes, const Marks& from, const isa::Instruction& reader);

 private:
  u64 halves_[2];
  Origin origin_;
  bool detailed_;
  alignas(64) u32 bits_[kMaxLanes];  // if detailed, which bits of the marked halves count
};

}  // namespace gcnkit::emu::checks
