#include "check/hazards/touches.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/matrix.h"

namespace gcnkit::check::hazards {
namespace {

using namespace tag;
using isa::Access;
using isa::Instruction;
using isa::Pipe;
using isa::Purpose;
using isa::Trait;

constexpr unsigned kMode = 1;
constexpr unsigned kStatus = 2;
constexpr unsigned kTrapStatus = 3;
constexpr unsigned kStatePriv = 4;
constexpr unsigned kVskipBit = 28;

struct NameRow {
  std::string_view prefix;
  Tags tags;
};
constexpr NameRow kVectorNames[] = {
    {"v_accvgpr_read", AccRead},   {"v_accvgpr_write", AccWrite}, {"v_readlane", LaneMove},
    {"v_readfirstlane", LaneMove}, {"v_writelane", LaneMove},     {"v_permlane", Permlane},
    {"v_div_fmas", DivFmas},       {"v_fma_f64", Fma64},          {"v_fmac_f64", Fma64},
    {"v_nop", VectorNop},
};

bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

bool shiftsResult(const Instruction& instruction, const isa::Effects& effects) {
  const std::string_view name = instruction.mnemonic;
  if (const isa::Modifier* select = instruction.findModifier("dst_sel")) return select->value != "DWORD";
  if (name.starts_with("v_cvt_scalef32_sr_pk_fp4_")) return true;
  const isa::Modifier* select = instruction.findModifier("op_sel");
  const bool packed = name.starts_with("v_pk_") || contains(name, "_mix") || effects.has(Trait::Matrix) ||
                      effects.has(Trait::Dot);
  if (select == nullptr || packed) return false;
  // The last place is the result's, and so is the one before it where the result is a byte.
  const std::vector<unsigned> places = select->list();
  const bool makesByte =
      contains(name, "_sr_fp8_") || contains(name, "_sr_bf8_") || contains(name, "_pk_fp4_");
  return !places.empty() && (places.back() != 0 || (makesByte && places.size() == 4 && places[2] != 0));
}

void classifyMfma(const Instruction& instruction, const Target& target, Profile& profile) {
  const std::optional<isa::MatrixShape> shape = isa::findMatrixShape(instruction, target, 64);
  if (!shape) return;
  if (shape->a == isa::Element::F64) {
    profile.tags |= Dgemm;
    profile.passes = shape->side == 4 ? 4 : 8;
    return;
  }
  const bool cdna3 = target.has(Feature::SparseMatrix);
  const bool sgemm = cdna3 && shape->a == isa::Element::F32;
  const bool wideBytes =
      instruction.mnemonic.ends_with("f8f6f4") && (isa::bitsOf(shape->a) == 8 || isa::bitsOf(shape->b) == 8);
  const bool doubleRate = cdna3 && !sgemm && shape->blocks == 1 && !wideBytes;
  profile.tags |= sgemm ? Sgemm : Xdl;
  profile.passes = shape->side / (doubleRate ? 4 : 2);
}

Tags vectorTags(const Instruction& instruction, const isa::Effects& effects) {
  Tags tags = Valu;
  if (effects.has(Trait::Matrix)) tags |= Matrix;
  if (effects.has(Trait::Dot)) tags |= Dot;
  if (effects.has(Trait::Transcendental)) tags |= Transcendental;
  if (effects.has(Trait::Dpp)) tags |= Dpp;
  if (effects.writes.size() > 1 && effects.writes[1].purpose == Purpose::Flag) tags |= Carries;
  if (!instruction.modifiers.empty() || instruction.encoding.empty()) {
    if (shiftsResult(instruction, effects)) tags |= ShiftsResult;
  }
  for (const auto& [prefix, named] : kVectorNames) {
    if (instruction.mnemonic.starts_with(prefix)) tags |= named;
  }
  return tags;
}

Tags instructionTags(const Instruction& instruction, const isa::Effects& effects) {
  switch (effects.pipe) {
    case Pipe::VectorAlu: return vectorTags(instruction, effects);
    case Pipe::ScalarAlu: return Salu;
    case Pipe::ScalarMemory: return 0;
    case Pipe::Control:
      if ((depctr::immediateOf(instruction) & depctr::kVaVdst) == 0) return Drains;
      return effects.read(Purpose::Control) != nullptr ? Message : Tags{};
    case Pipe::Lds:
    case Pipe::Export:
      return Memory | Drains | (instruction.findModifier("gds") != nullptr ? Message : Tags{});
    case Pipe::VectorMemory:
    case Pipe::Flat: break;
  }
  const isa::Operand* offset = effects.memory ? effects.memory->scalarOffset : nullptr;
  const bool inSgpr =
      effects.has(Trait::Buffer) && offset != nullptr && offset->kind == isa::OperandKind::Sgpr;
  return Vmem | Memory | Drains | (inSgpr ? SgprOffset : Tags{});
}

Tags accessTags(const Access& access, const Instruction& instruction) {
  Tags tags = access.isScalar() ? Sgpr : access.isAgpr() ? Vector | Agpr : Vector;
  if (access.first == isa::kExec || access.first == isa::kExec + 1) tags |= Exec;
  if (access.operand != Access::kImplicit) tags |= Named;
  if (access.partial) tags |= Partial;
  switch (access.purpose) {
    case Purpose::Accumulator: return tags | Accumulator;
    case Purpose::Mask: return tags | Mask;
    case Purpose::ActiveLanes: return tags | ActiveLanes;
    case Purpose::LaneSelect: return tags | LaneSelect;
    case Purpose::Control: return tags | ImplicitM0;
    case Purpose::Data:
      return access.count > 2 && !instruction.mnemonic.starts_with("image_") ? tags | WideData : tags;
    default: return tags;
  }
}

class Profiler {
 public:
  Profiler(const Decoded& decoded, Profile& profile)
      : instruction_(decoded.instruction), effects_(decoded.effects), profile_(profile) {}

  void addRegisters() {
    for (const Access& write : effects_.writes) add(write, Write);
    Tags first = FirstSource;
    for (const Access& read : effects_.reads) {
      const bool isOperand = read.purpose == Purpose::Source && read.operand != Access::kImplicit;
      const bool isFlag =
          isOperand && !read.second && instruction_.operands[read.operand].kind == isa::OperandKind::Symbol;
      const bool isSum = (profile_.tags & Dot) != 0 && read.operand == 3;
      add(read, Read | (isSum ? Accumulator : Tags{}) | (isFlag ? ZeroFlag : Tags{}) |
                    (isOperand ? std::exchange(first, 0) : 0));
    }
  }

  // What the hardware reads early though the result does not depend on it, and what Effects leaves out.
  void addHiddenReads() {
    if ((profile_.tags & LaneMove) != 0 && effects_.read(Purpose::ActiveLanes) == nullptr) {
      add(isa::kExec, 2, Read | Sgpr | Exec | ActiveLanes);
    }
    const bool readsLds = (profile_.tags & Valu) != 0 && instruction_.operands.size() > 1 &&
                          instruction_.operands[1].symbol == "src_lds_direct";
    if (((profile_.tags & Message) != 0 || readsLds) && effects_.read(Purpose::Control) == nullptr) {
      add(isa::kM0, 1, Read | Sgpr | ImplicitM0);
    }
  }

  void addHardwareRegisters() {
    const std::string_view name = instruction_.mnemonic;
    const unsigned id = instruction_.immediate16() & 63;
    if (name.starts_with("s_setreg")) {
      addHardware(id, SetReg);
      if (id == kMode && changesVskip()) add(isa::kExec, 2, SetsVskip);
    }
    if (name.starts_with("s_getreg")) addHardware(id, GetReg);
    if (name.starts_with("s_rfe")) addHardware(kTrapStatus, ReturnsFromTrap);
    if (name == "s_setvskip") addHardware(kMode, SetsMode);
    if (name == "s_sethalt") addHardware(kStatus, SetsStatus);
    if (name == "s_sethalt" || name == "s_setprio") addHardware(kStatePriv, SetsStatus);
  }

 private:
  // A write of a wider field is taken to leave the bit clear, unless its constant says otherwise.
  bool changesVskip() const {
    const unsigned offset = instruction_.immediate16() >> 6 & 31;
    const unsigned size = (instruction_.immediate16() >> 11) + 1;
    if (offset > kVskipBit || offset + size <= kVskipBit) return false;
    return size == 1 || (instruction_.size == 8 && (instruction_.words[1] >> (kVskipBit - offset) & 1) != 0);
  }

  void add(unsigned first, unsigned count, Tags tags, isa::Half half = isa::Half::Whole) {
    profile_.touches.push_back(
        {profile_.tags | tags, static_cast<u16>(first), static_cast<u16>(first + count), half});
  }
  void add(const Access& access, Tags tags) {
    if (access.first == isa::kScc) return;
    add(access.first, access.count, tags | accessTags(access, instruction_), access.half);
  }
  void addHardware(unsigned id, Tags tags) { add(isa::kRegisters + id, 1, tags); }

  const Instruction& instruction_;
  const isa::Effects& effects_;
  Profile& profile_;
};

}  // namespace

Profile profileOf(const Decoded& decoded, const Target& target) {
  const Instruction& instruction = decoded.instruction;
  Profile profile{.tags = instructionTags(instruction, decoded.effects)};
  if ((profile.tags & Matrix) != 0 && target.has(Feature::Mfma)) classifyMfma(instruction, target, profile);
  Profiler profiler(decoded, profile);
  profiler.addRegisters();
  profiler.addHiddenReads();
  if (decoded.effects.pipe <= Pipe::ScalarAlu) profiler.addHardwareRegisters();
  if (instruction.mnemonic == "s_nop") {
    profile.waitStates += instruction.immediate16() & (target.generation >= Generation::Gfx12 ? 127 : 15);
  }
  return profile;
}

std::string nameOverlap(const Touch& one, const Touch& other) {
  const unsigned first = std::max(one.first, other.first);
  if (first >= isa::kRegisters) return fmt::format("hwreg({})", first - isa::kRegisters);
  return isa::registerName(first, std::min(one.end, other.end) - first);
}

u16 depctr::immediateOf(const Instruction& instruction) {
  const bool waits = instruction.mnemonic == "s_waitcnt_depctr" || instruction.mnemonic == "s_wait_alu";
  return waits ? instruction.immediate16() : instruction.mnemonic == "s_wait_idle" ? 0 : 0xffff;
}

std::string depctr::spell(u16 fields, const Target& target) {
  return fmt::format("{} {:#06x}", target.generation >= Generation::Gfx12 ? "s_wait_alu" : "s_waitcnt_depctr",
                     0xffff & ~fields);
}

}  // namespace gcnkit::check::hazards
