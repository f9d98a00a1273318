#pragma once

#include <llvm/ADT/SmallVector.h>

#include "check/graph.h"

// An instruction as the hazard rules see it: the registers that it touches, each with tags that say how.
namespace gcnkit::check::hazards {

using Tags = u64;

namespace tag {
enum : Tags {
  // Of the instruction
  Valu = 1ULL << 0,  // matrix instructions too
  Salu = 1ULL << 1,
  Vmem = 1ULL << 2,
  Memory = 1ULL << 3,  // vector memory, LDS or an export
  Matrix = 1ULL << 4,
  Xdl = 1ULL << 5,    // an MFMA that runs in the matrix core
  Sgemm = 1ULL << 6,  // one on f32 that does not, from CDNA 3 on
  Dgemm = 1ULL << 7,  // one on f64
  AccRead = 1ULL << 8,
  AccWrite = 1ULL << 9,
  Dot = 1ULL << 10,
  Transcendental = 1ULL << 11,
  Dpp = 1ULL << 12,
  LaneMove = 1ULL << 13,  // v_readlane, v_readfirstlane and v_writelane
  Permlane = 1ULL << 14,
  DivFmas = 1ULL << 15,
  Fma64 = 1ULL << 16,
  ShiftsResult = 1ULL << 17,  // into another byte or half of its register
  Message = 1ULL << 18,       // s_sendmsg, s_ttracedata and GDS
  SgprOffset = 1ULL << 19,    // a buffer access that has one
  VectorNop = 1ULL << 20,
  Drains = 1ULL << 21,   // on RDNA, it waits for all vector results
  Carries = 1ULL << 22,  // an add or a subtraction that writes a carry
  // Of the access
  Read = 1ULL << 32,
  Write = 1ULL << 33,
  Sgpr = 1ULL << 34,  // VCC, EXEC and M0 too
  Exec = 1ULL << 35,
  Vector = 1ULL << 36,
  Agpr = 1ULL << 37,
  Named = 1ULL << 38,  // as an operand
  FirstSource = 1ULL << 39,
  Accumulator = 1ULL << 40,
  Mask = 1ULL << 41,
  ActiveLanes = 1ULL << 42,
  LaneSelect = 1ULL << 43,
  ImplicitM0 = 1ULL << 44,
  WideData = 1ULL << 45,  // of a store, over 8 bytes a lane
  ZeroFlag = 1ULL << 46,  // VCCZ or EXECZ as a source
  Partial = 1ULL << 47,
  // Of hardware registers
  SetReg = 1ULL << 48,
  GetReg = 1ULL << 49,
  SetsMode = 1ULL << 50,  // s_setvskip
  ReturnsFromTrap = 1ULL << 51,
  SetsVskip = 1ULL << 52,   // which stands on EXEC, since it governs all that EXEC does
  SetsStatus = 1ULL << 53,  // s_sethalt and s_setprio
};
}  // namespace tag

// One bit for each rule of a target.
using RuleSet = u64;

struct Touch {
  Tags tags = 0;  // its own, and the instruction's
  u16 first = 0;  // hardware registers are numbered after the others
  u16 end = 0;
  isa::Half half = isa::Half::Whole;
  RuleSet starts = 0;
  RuleSet ends = 0;

  bool has(Tags all) const { return (tags & all) == all; }
  bool overlaps(const Touch& other) const {
    const bool otherHalf = half != other.half && half != isa::Half::Whole && other.half != isa::Half::Whole;
    return first < other.end && other.first < end && !otherHalf;
  }
};

struct Profile {
  Tags tags = 0;
  u8 passes = 0;      // of an MFMA
  u8 waitStates = 1;  // that it supplies
  llvm::SmallVector<Touch, 4> touches;
};

// The rule sets are left empty.
Profile profileOf(const Decoded& decoded, const Target& target);

// The registers that two touches share.
std::string nameOverlap(const Touch& one, const Touch& other);

// The fields of s_waitcnt_depctr, which RDNA 4 calls s_wait_alu. One that is zero waits.
namespace depctr {
inline constexpr u16 kSaSdst = 0x0001;
inline constexpr u16 kVaVcc = 0x0002;
inline constexpr u16 kVaSdst = 0x0e00;
inline constexpr u16 kVaVdst = 0xf000;

// All ones for any other instruction.
u16 immediateOf(const isa::Instruction& instruction);
std::string spell(u16 fields, const Target& target);
}  // namespace depctr

}  // namespace gcnkit::check::hazards
