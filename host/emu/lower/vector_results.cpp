#include <algorithm>

#include "emu/lower/vector_alu.h"

namespace gcnkit::emu {
namespace {

// Before gfx10 a 16-bit result clears the other half. The exceptions are on gfx9: its new three-operand
// instructions, and those that multiply and add without fusing.
bool keepsOtherHalf(const Lowering& lowering) {
  const std::string_view name = lowering.name();
  if (name.starts_with("s_") || name.starts_with("v_s_")) return false;
  if (name == "v_sat_pk_u8_i16") return lowering.target.has(Feature::True16);
  if (lowering.target.has(Feature::KeepsHighHalf)) return true;
  if (lowering.target.generation == Generation::Gfx8 || name.find("_legacy_") != std::string::npos)
    return false;
  return lowering.instruction.encoding.empty() || name == "v_mac_f16";
}

bool appliesOutputScale(const Lowering& lowering, const FloatMode& mode) {
  if (!lowering.target.has(Feature::IeeeModeBits)) return true;
  return mode.flushesResult && (lowering.setting.mode & kModeIeee) == 0;
}

}  // namespace

VectorResult::VectorResult(Lowering& lowering, const isa::Signature& signature, const isa::FloatRules& rules,
                           bool highHalf, bool indirect)
    : lowering_(lowering), type_(signature.result) {
  if (type_.number == isa::Number::Float) {
    addFloatStages(signature, rules);
  } else if (signature.parameters[0].type.number == isa::Number::Float) {
    // A conversion to an integer saturates anyway, and its clamp bit only enables an exception.
    lowering.ignore({"clamp", "mul", "div"});
  } else {
    lowering.ignore({"clamp"});  // a definition that does not take it is bitwise, or cannot overflow
  }
  if (rules.ignoresClamp) lowering.ignore({"clamp"});
  addPlacement(highHalf, indirect);
}

void VectorResult::addFloatStages(const isa::Signature& signature, const isa::FloatRules& rules) {
  const FloatMode mode(lowering_, type_, rules);
  const i64 factor = lowering_.number("mul");
  const bool halves = lowering_.flag("div");
  const bool scales = (factor != 0 || halves) && !type_.packed && appliesOutputScale(lowering_, mode);

  if (type_.bits == 16 && laneMode(lowering_).has(isa::Mode::kFp16Overflow)) {
    if (scales) lowering_.refuse("omod in the FP16_OVFL mode is not modelled");
    towardZeroRows_ = lowering_.temporaryRows(1);
    stages_.push_back({vectorStep<isa::saturateOverflows>, {{*towardZeroRows_}}});
  }
  const bool clamps = !signature.takes(isa::Role::Clamp) && !rules.ignoresClamp && lowering_.flag("clamp");
  withFloatFormat(type_, [&]<class T, class Bits>() {
    if (scales) {
      stages_.push_back({vectorStep<isa::scaleOutput<T>>, {settingOf(halves ? 0 : factor / 2 + 1)}});
    } else if (mode.flushesResult && mode.flushedByStep && !rules.keepsDenormalResult) {
      stages_.push_back({vectorStep<isa::flushDenormals<T, Bits>>, {}});
    }
    if (clamps)
      stages_.push_back({vectorStep<isa::clampOutput<T, Bits>>, {settingOf(laneMode(lowering_).value)}});
  });
}

void VectorResult::addPlacement(bool highHalf, bool indirect) {
  isa::Field field;
  std::string_view unused = "UNUSED_PRESERVE";
  if (const isa::Modifier* sdwa = lowering_.modifier("dst_unused")) {
    field = sdwaField(lowering_.modifier("dst_sel"));
    unused = sdwa->value;
  } else if (type_.isHalf() && (highHalf || keepsOtherHalf(lowering_))) {
    field = {highHalf ? 16U : 0U, 16};
  }
  if (field.width == 32) return;

  if (type_.isHalf() && field.width == 16 && unused != "UNUSED_SEXT" && stages_.empty() && !indirect) {
    half_ = {static_cast<u8>(field.offset), unused == "UNUSED_PRESERVE"};
    return;
  }

  const LaneArgument offset = settingOf(field.offset);
  const LaneArgument width = settingOf(field.width);
  needsOldValue_ = unused == "UNUSED_PRESERVE";
  if (unused == "UNUSED_SEXT") {
    stages_.push_back({vectorStep<isa::insertSignedField>, {offset, width}});
  } else {
    stages_.push_back({vectorStep<isa::insertField>, {{kZeroSlot, 0}, offset, width}});
  }
}

void VectorResult::finish(Slot value, Slot destination, LaneArgument oldValue, Slot mask,
                          HostFloatMode mode) {
  if (needsOldValue_) stages_.back().arguments[0] = oldValue;
  for (const Stage& stage : stages_) {
    const bool last = &stage == &stages_.back();
    LaneOperands operands{.result = last ? destination : value,
                          .mask = last ? mask : kAllLanesSlot,
                          .resultRows = static_cast<u16>(type_.dwords()),
                          .arguments = {{value}}};
    std::ranges::copy(stage.arguments, operands.arguments + 1);
    lowering_.append(stage.handler, operands, mode);
  }
}

}  // namespace gcnkit::emu
