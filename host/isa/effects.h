#pragma once

#include <string>
#include <vector>

#include "isa/instruction.h"
#include "isa/memory_access.h"
#include "target/target.h"

namespace gcnkit::isa {

// One numbering of all registers: the scalar ones as in instruction.h, then VGPRs, then AGPRs.
inline constexpr unsigned kFirstVgpr = kScalarRegisters;
inline constexpr unsigned kFirstAgpr = kFirstVgpr + 256;
inline constexpr unsigned kRegisters = kFirstAgpr + 256;

// As the assembler spells them: "v4", "s[0:1]", "vcc_lo".
std::string registerName(unsigned first, unsigned count = 1);

enum class Purpose : u8 {
  // Of what is written
  Result,
  Flag,  // a carry, a comparison's mask, SCC, or EXEC as a side effect
  // Of what is read
  Source,
  Accumulator,  // the destination's old value, or a matrix instruction's C
  Mask,         // a carry, or what a select chooses by
  ActiveLanes,  // EXEC, as every vector instruction reads it
  LaneSelect,
  Address,   // any part of one, and a jump's target
  Resource,  // a buffer's or an image's descriptor
  Data,      // of a store, an atomic or a permute
  Condition,
  Control,  // M0, where it is implicit
};

// Consecutive registers that an instruction reads or writes.
struct Access {
  static constexpr i8 kImplicit = -1;

  u16 first = 0;
  u8 count = 1;
  Purpose purpose = Purpose::Source;
  i8 operand = kImplicit;   // its place in Instruction::operands
  Half half = Half::Whole;  // where only one half is touched
  bool partial = false;     // a write that leaves some bits, or some active lanes, as they were
  bool second = false;      // of the second half of a dual-issue pair

  unsigned end() const { return first + count; }
  bool isScalar() const { return first < kFirstVgpr; }
  bool isVector() const { return !isScalar(); }
  bool isAgpr() const { return first >= kFirstAgpr; }
  bool covers(unsigned index) const { return first <= index && index < end(); }
  bool overlaps(const Access& other) const { return first < other.end() && other.first < end(); }
  std::string name() const { return registerName(first, count); }
};

// What executes an instruction.
enum class Pipe : u8 {
  Control,  // the SOPP encoding: waits, nops, branches, barriers, messages
  ScalarAlu,
  VectorAlu,  // matrix instructions too
  ScalarMemory,
  VectorMemory,  // buffers, images, global and scratch
  Flat,          // which may reach LDS or memory
  Lds,
  Export,
};

enum class Trait : u8 {
  Transcendental,
  Matrix,  // MFMA, SMFMAC, WMMA and SWMMAC
  Dot,
  Dpp,
  Sdwa,
  Compare,    // v_cmp and v_cmpx
  CrossLane,  // v_readlane, v_readfirstlane, v_writelane, v_permlane*, and LDS's permutes
  Indexed,    // M0 moves its registers: s_movrel*, v_movrel*, v_swaprel
  Load,
  Store,  // an atomic is a Store, and a Load too if it returns the old value
  Atomic,
  ToLds,  // a load that writes LDS and no register
  Buffer,
  Image,
  Global,
  Scratch,
};

enum class Flow : u8 {
  Next,
  Branch,             // to branchTarget()
  ConditionalBranch,  // to branchTarget() or the next instruction
  Jump,               // to an address in registers
  Call,               // to either kind of address, leaving the way back in its result
  End,
};

struct Effects {
  Pipe pipe = Pipe::Control;
  Flow flow = Flow::Next;
  u32 traits = 0;
  std::vector<Access> reads;  // in operand order, then the implicit ones
  std::vector<Access> writes;
  std::optional<MemoryAccess> memory;  // which points into the instruction

  bool has(Trait trait) const { return (traits >> static_cast<unsigned>(trait) & 1) != 0; }
  void add(Trait trait) { traits |= 1U << static_cast<unsigned>(trait); }
  bool isMemory() const { return pipe >= Pipe::ScalarMemory && pipe <= Pipe::Lds; }
  // The first read for this purpose, if any.
  const Access* read(Purpose purpose) const;
};

// A dual-issue pair has the accesses of both halves. Registers are the ones named: GPR indexing is not
// applied.
Effects effectsOf(const Instruction& instruction, const Target& target, unsigned waveSize);

}  // namespace gcnkit::isa
