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
    mask = ~0U >> (31 - (code >> 11)) << (code >> 6 & 31);
    const Generation generation = lowering.target.generation;
    for (const RegisterNumber& row : kRegisterNumbers) {
      if (row.number == (code & 63) && row.first <= generation && generation <= row.last) which = row.meaning;
    }
  }

  Register which = Register::Unknown;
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

Slot emitWavePlace(Lowering& lowering) {
  const Slot place = lowering.temporaryScalars(2);
  emitAs(lowering, op::WavePlace{place}, [=](Wave& wave) {
    wave.file[place] = wave.indexInGroup;
    wave.file[place + 1] = wave.group->waveCount() > 1;
  });
  return place;
}

Scalar withField(Lowering& lowering, Scalar whole, Scalar value, u32 mask) {
  const Slot result = lowering.temporaryScalars(1);
  emitScalar<isa::writeField>(lowering, result, whole, value, {.constant = mask});
  return {.slot = result};
}

Scalar emitStatus(Lowering& lowering) {
  constexpr u32 kTrapHandlerPresent = 1U << 6;
  constexpr u32 kExecIsZero = 1U << 9;
  constexpr u32 kVccIsZero = 1U << 10;
  constexpr u32 kHasOtherWaves = 1U << 11;
  constexpr u32 kValid = 1U << 16;
  constexpr u32 kWave64 = 1U << 29;
  Scalar status{.constant = kTrapHandlerPresent | kValid};
  if (lowering.target.generation < Gfx12) {
    status = withField(lowering, status, {.slot = isa::kScc}, 1);
  } else if (lowering.waveSize() == 64) {
    status.constant |= kWave64;
  }
  const Slot empty = lowering.temporaryScalars(2);
  for (const auto& [mask, bit] : {std::pair<Slot, u32>(isa::kExec, kExecIsZero), {isa::kVcc, kVccIsZero}}) {
    emitScalar<isa::hasNoLanes>(lowering, empty, {.slot = mask}, {.slot = kAllLanesSlot});
    status = withField(lowering, status, {.slot = empty}, bit);
  }
  return withField(lowering, status, {.slot = static_cast<Slot>(emitWavePlace(lowering) + 1)},
                   kHasOtherWaves);
}

// Every workgroup runs on the first compute unit, with its waves dealt to the four SIMDs.
Scalar emitWaveSlot(Lowering& lowering) {
  const Scalar index{.slot = emitWavePlace(lowering)};
  const Scalar inSimd{.slot = lowering.temporaryScalars(1)};
  emitScalar<isa::readField>(lowering, inSimd.slot, index, {.constant = ~3U});
  return withField(lowering, inSimd, index, 3U << (lowering.target.generation < Gfx10 ? 4 : 8));
}

void lowerGetRegister(Lowering& lowering) {
  const RegisterField field(lowering);
  const Slot result = lowering.scalarDestination(lowering.operand(0));
  const auto from = [&](Scalar whole) {
    emitScalar<isa::readField>(lowering, result, whole, {.constant = field.mask});
  };
  const auto clock = [&](unsigned dword, u32 mask) {
    const Scalar time{.slot = static_cast<Slot>(emitClock(lowering) + dword)};
    from(withField(lowering, {}, time, mask));
    endWithGoto(lowering, lowering.instruction.nextAddress());
  };
  switch (field.which) {
    case Register::Mode: return from({.constant = lowering.setting.mode & modeBits(lowering.target)});
    case Register::Status: return from(emitStatus(lowering));
    case Register::WaveSlot: return from(emitWaveSlot(lowering));
    case Register::Placement: return from({});
    case Register::Apertures:
      return from({.constant = (kSharedAperture & 0xffff0000) | kPrivateAperture >> 16});
    case Register::ScratchLow: return from({.slot = isa::kFlatScratch});
    case Register::ScratchHigh: return from({.slot = isa::kFlatScratch + 1});
    case Register::ShortClock: return clock(0, 0xfffff);
    case Register::ClockLow: return clock(0, ~0U);
    case Register::ClockHigh: return clock(1, ~0U);
    case Register::WriteOnly:
    case Register::Unknown: lowering.refuse("reading this hardware register is not modelled");
  }
}

void changeModeAtRunTime(Lowering& lowering, u32 mask, Slot bits) {
  const isa::Instruction* instruction = &lowering.instruction;
  describe(lowering, op::ComputeMode{bits, mask});
  lowering.emitExit([=, unchanged = lowering.link(instruction->nextAddress())](Wave& wave) {
    const u32 mode = (wave.mode & ~mask) | (wave.file[bits] & mask);
    if (std::exchange(wave.mode, mode) == mode) return unchanged->follow(wave);
    return blockAt(wave, instruction->nextAddress(), *instruction);
  });
}

void setMode(Lowering& lowering, RegisterField field, Scalar value) {
  constexpr u32 kTrapEnables = 0x3ff800;
  const u32 traps = lowering.target.generation < Gfx12 ? kTrapEnables : 0;
  const u32 changed = field.mask & modeBits(lowering.target);
  if (const u32 bits = isa::writeField(0, value.constant, field.mask);
      value.slot == kZeroSlot && (bits & traps) == 0)
    return changeMode(lowering, changed, bits);

  const Slot bits = withField(lowering, {}, value, field.mask).slot;
  emitAs(lowering, op::FailIfSet{bits, traps}, [=, instruction = &lowering.instruction](Wave& wave) {
    if ((wave.file[bits] & traps) == 0) return;
    fail(wave, *instruction, Outcome::BadInstruction, "unsupported",
         "this write to MODE enables exception traps, which are not modelled");
  });
  changeModeAtRunTime(lowering, changed, bits);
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
  const Slot skips = lowering.temporaryScalars(2);
  emitScalar<isa::lanesIfBitSet>(lowering, skips, {.constant = kModeSkipVector}, bits, position);
  changeModeAtRunTime(lowering, kModeSkipVector, skips);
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
