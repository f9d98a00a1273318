#include "emu/fault.h"
#include "emu/lower/control.h"
#include "emu/lower/families.h"
#include "emu/program.h"
#include "emu/workgroup.h"

namespace gcnkit::emu {
namespace {

enum class Register : u8 {
  Unknown,
  Mode,
  Status,
  WaveSlot,   // where the wave runs in its compute unit
  Placement,  // which queue and die it runs on
  Apertures,
  ScratchLow,
  ScratchHigh,
  ShortClock,
  ClockLow,
  ClockHigh,
  WriteOnly,  // exception flags and scheduling controls, which change nothing here
};

struct RegisterNumber {
  unsigned number;
  Generation first, last;
  Register meaning;
};

using enum Generation;
// clang-format off
constexpr RegisterNumber kRegisterNumbers[] = {
    {1,  Gfx8,  Gfx12, Register::Mode},
    {2,  Gfx8,  Gfx12, Register::Status},
    {3,  Gfx8,  Gfx11, Register::WriteOnly},    // TRAPSTS
    {4,  Gfx8,  Gfx9,  Register::WaveSlot},     // HW_ID
    {14, Gfx11, Gfx11, Register::WriteOnly},    // FLUSH_IB
    {15, Gfx9,  Gfx11, Register::Apertures},    // SH_MEM_BASES
    {18, Gfx12, Gfx12, Register::WriteOnly},    // EXCP_FLAG_USER
    {20, Gfx9,  Gfx9,  Register::Placement},    // XCC_ID
    {20, Gfx10, Gfx12, Register::ScratchLow},
    {21, Gfx10, Gfx12, Register::ScratchHigh},
    {23, Gfx10, Gfx12, Register::WaveSlot},     // HW_ID1
    {24, Gfx10, Gfx12, Register::Placement},    // HW_ID2
    {26, Gfx12, Gfx12, Register::WriteOnly},    // SCHED_MODE
    {29, Gfx10, Gfx11, Register::ShortClock},   // SHADER_CYCLES
    {29, Gfx12, Gfx12, Register::ClockLow},
    {30, Gfx12, Gfx12, Register::ClockHigh},
};
// clang-format on

// What hwreg(...) names.
struct RegisterField {
  explicit RegisterField(const Lowering& lowering) {
    const u32 code = lowering.instruction.immediate16();
    offset = code >> 6 & 31;
    mask = ~0U >> (31 - (code >> 11)) << offset;
    const Generation generation = lowering.target.generation;
    for (const RegisterNumber& row : kRegisterNumbers) {
      if (row.number == (code & 63) && row.first <= generation && generation <= row.last) which = row.meaning;
    }
  }

  u32 read(u32 whole) const { return (whole & mask) >> offset; }
  u32 written(u32 whole, u32 value) const { return isa::writeField(whole, value, mask); }

  Register which = Register::Unknown;
  u32 offset;
  u32 mask;
};

// The bits of MODE that change what instructions do. Code is lowered for each value, so no others are kept.
u32 modeBits(const Target& target) {
  u32 bits = 0xff;
  if (target.has(Feature::IeeeModeBits)) bits |= kModeDx10Clamp | kModeIeee;
  if (target.generation >= Gfx9) bits |= kModeFp16Overflow;
  if (target.has(Feature::GprIndexMode)) bits |= kModeGprIndex | kModeSkipVector | ~0U << kModeForkDepthShift;
  return bits;
}

u32 statusOf(const Wave& wave, Generation generation) {
  constexpr u32 kTrapHandlerPresent = 1U << 6;
  constexpr u32 kValid = 1U << 16;
  const u32 ofGeneration = generation < Gfx12 ? wave.file[isa::kScc] : u32{wave.size == 64} << 29;
  return ofGeneration | kTrapHandlerPresent | u32{wave.exec() == 0} << 9 |
         u32{wave.mask(isa::kVcc) == 0} << 10 | u32{wave.group->waveCount() > 1} << 11 | kValid;
}

// Every workgroup runs on the first compute unit, with its waves dealt to the four SIMDs.
u32 waveSlotOf(const Wave& wave, Generation generation) {
  return wave.indexInGroup / 4 | wave.indexInGroup % 4 << (generation < Gfx10 ? 4 : 8);
}

void lowerGetRegister(Lowering& lowering) {
  const RegisterField field(lowering);
  const Slot result = lowering.scalarDestination(lowering.operand(0));
  const auto from = [=](auto whole) {
    return [=](Wave& wave) { wave.file[result] = field.read(whole(wave)); };
  };
  const auto constant = [&](u32 whole) {
    emitScalar<isa::copyScalar>(lowering, result, {.constant = field.read(whole)});
  };
  const auto scalar = [&](Slot slot) { lowering.emit(from([=](Wave& wave) { return wave.file[slot]; })); };
  const auto clock = [&](unsigned shift, u32 mask) {
    endBlockWith(lowering, from([=](Wave& wave) { return readClock(wave) >> shift & mask; }));
  };
  const Generation generation = lowering.target.generation;
  switch (field.which) {
    case Register::Mode: return constant(lowering.setting.mode & modeBits(lowering.target));
    case Register::Status: return lowering.emit(from([=](Wave& wave) { return statusOf(wave, generation); }));
    case Register::WaveSlot:
      return lowering.emit(from([=](Wave& wave) { return waveSlotOf(wave, generation); }));
    case Register::Placement: return constant(0);
    case Register::Apertures: return constant((kSharedAperture & 0xffff0000) | kPrivateAperture >> 16);
    case Register::ScratchLow: return scalar(isa::kFlatScratch);
    case Register::ScratchHigh: return scalar(isa::kFlatScratch + 1);
    case Register::ShortClock: return clock(0, 0xfffff);
    case Register::ClockLow: return clock(0, ~0U);
    case Register::ClockHigh: return clock(32, ~0U);
    case Register::WriteOnly:
    case Register::Unknown: lowering.refuse("reading this hardware register is not modelled");
  }
}

// Ends the block with an action, `u32(Wave&)`, that gives the new value of MODE.
template <class NewMode>
void changeModeAtRunTime(Lowering& lowering, NewMode newMode) {
  const isa::Instruction* instruction = &lowering.instruction;
  lowering.emitExit([=, unchanged = lowering.link(instruction->nextAddress())](Wave& wave) {
    const u32 mode = newMode(wave);
    if (std::exchange(wave.mode, mode) == mode) return unchanged->follow(wave);
    return blockAt(wave, instruction->nextAddress(), *instruction);
  });
}

void setMode(Lowering& lowering, RegisterField field, Scalar value) {
  constexpr u32 kTrapEnables = 0x3ff800;
  const u32 traps = lowering.target.generation < Gfx12 ? kTrapEnables : 0;
  const u32 kept = modeBits(lowering.target);
  if (const u32 bits = field.written(0, value.constant); value.slot == kZeroSlot && (bits & traps) == 0)
    return changeMode(lowering, field.mask & kept, bits);

  changeModeAtRunTime(lowering, [=, instruction = &lowering.instruction](Wave& wave) {
    const u32 mode = field.written(wave.mode, value.read32(wave));
    if ((mode & traps) != 0) {
      fail(wave, *instruction, Outcome::BadInstruction, "unsupported",
           "this write to MODE enables exception traps, which are not modelled");
    }
    return (mode & kept) | (wave.mode & ~kept);
  });
}

void lowerSetRegister(Lowering& lowering) {
  const RegisterField field(lowering);
  const Scalar value = lowering.scalarSource(lowering.operand(1));
  const bool scratch = field.which == Register::ScratchLow || field.which == Register::ScratchHigh;
  if (field.which == Register::Mode) {
    setMode(lowering, field, value);
  } else if (scratch && !lowering.target.has(Feature::ArchitectedScratch)) {
    const Slot slot = isa::kFlatScratch + (field.which == Register::ScratchHigh ? 1 : 0);
    emitScalar<isa::writeField>(lowering, slot, {.slot = slot}, value, {.constant = field.mask});
  } else if (field.which != Register::WriteOnly) {
    lowering.refuse("a kernel cannot write this hardware register");
  }
}

void lowerSetVectorSkip(Lowering& lowering) {
  const Scalar bits = lowering.scalarSource(lowering.operand(0));
  const Scalar position = lowering.scalarSource(lowering.operand(1));
  changeModeAtRunTime(lowering, [=](Wave& wave) {
    const bool skips = (bits.read32(wave) >> position.read32(wave) % 32 & 1) != 0;
    return (wave.mode & ~kModeSkipVector) | (skips ? kModeSkipVector : 0);
  });
}

}  // namespace

bool lowerSpecialRegisters(Lowering& lowering) {
  const std::string_view name = lowering.name();
  if (name == "s_getreg_b32") {
    lowerGetRegister(lowering);
  } else if (name.starts_with("s_setreg_")) {
    lowerSetRegister(lowering);
  } else if (name == "s_round_mode") {
    changeMode(lowering, 0xf, lowering.instruction.immediate16());
  } else if (name == "s_denorm_mode") {
    changeMode(lowering, 0xf0, lowering.instruction.immediate16() << 4);
  } else if (name == "s_setvskip") {
    lowerSetVectorSkip(lowering);
  } else {
    return false;
  }
  return true;
}

}  // namespace gcnkit::emu
