#include "emu/lower/vector_alu.h"
#include "isa/modifiers.h"

namespace gcnkit::emu {
namespace {

using isa::Field;
using isa::Number;
using isa::ValueType;

constexpr Field kHighHalf{16, 16};

Field sdwaField(const isa::Modifier* selection) {
  if (selection == nullptr || selection->value == "DWORD") return {};
  const unsigned width = selection->value.starts_with("BYTE") ? 8 : 16;
  return {(selection->value.back() - '0') * width, width};
}

LaneArgument extract(Lowering& lowering, LaneArgument value, Field field, bool signExtend) {
  if (field.width == 32) return value;
  const auto arguments = {value, settingOf(field.offset), settingOf(field.width)};
  return signExtend ? lowering.compute<isa::extractSignedField>(arguments)
                    : lowering.compute<isa::extractField>(arguments);
}

constexpr unsigned kLowSign = 1;
constexpr unsigned kTopSign = 2;

LaneArgument changeSigns(Lowering& lowering, LaneArgument value, unsigned clear, unsigned flip) {
  if ((clear | flip) == 0) return value;
  return lowering.compute<isa::changeSigns>({value, settingOf(clear), settingOf(flip)});
}

// Two dwords that need not be neighbours, as one argument.
LaneArgument join(Lowering& lowering, LaneArgument low, LaneArgument high) {
  const int gap = (high.slot - low.slot) / kRow;
  if (low.stride == high.stride && gap == static_cast<i8>(gap))
    return {low.slot, low.stride, static_cast<i8>(gap)};
  const Slot rows = lowering.temporaryRows(2);
  lowering.emitCopy(rows, low, 1, kAllLanesSlot);
  lowering.emitCopy(rows + kRow, high, 1, kAllLanesSlot);
  return {rows};
}

LaneArgument modifyPair(Lowering& lowering, const VectorSource& source, LaneArgument value) {
  const auto bit = [&](std::string_view name, u32 otherwise) {
    return lowering.bits(name, otherwise) >> source.position & 1;
  };
  const unsigned low = source.highHalf ? 1 : 0;
  const unsigned high = source.position < 3 ? bit("op_sel_hi", ~0U) : 1;
  const bool negateLow = bit("neg_lo", 0) != 0 || source.operand.negate;
  const bool negateHigh = bit("neg_hi", 0) != 0 || source.operand.negate;
  if (source.type.bits == 32) {
    const LaneArgument first = changeSigns(lowering, value.dword(low), 0, negateLow ? kTopSign : 0);
    return join(lowering, first, changeSigns(lowering, value.dword(high), 0, negateHigh ? kTopSign : 0));
  }
  if (low != 0 || high != 1)
    value = lowering.compute<isa::selectHalves>({value, settingOf(low * 16), settingOf(high * 16)});
  return changeSigns(lowering, value, source.operand.absolute ? kLowSign | kTopSign : 0,
                     (negateLow ? kLowSign : 0) | (negateHigh ? kTopSign : 0));
}

LaneArgument modifySingle(Lowering& lowering, const VectorSource& source, LaneArgument value) {
  const isa::Operand& operand = source.operand;
  if (source.position < 2) {
    value =
        extract(lowering, value, sdwaField(lowering.modifier(source.position == 0 ? "src0_sel" : "src1_sel")),
                operand.signExtend);
  }
  if (source.highHalf) {
    if (!source.type.isHalf())
      lowering.refuse("op_sel on an operand that is not 16 bits wide is not modelled");
    value = extract(lowering, value, kHighHalf, false);
  }
  if (!operand.absolute && !operand.negate) return value;
  const unsigned sign = source.type.bits == 16 ? kLowSign : kTopSign;
  const LaneArgument top = changeSigns(lowering, value.dword(source.type.dwords() - 1),
                                       operand.absolute ? sign : 0, operand.negate ? sign : 0);
  return source.type.bits == 64 ? join(lowering, value.dword(0), top) : top;
}

LaneArgument modifyMixed(Lowering& lowering, const VectorSource& source, LaneArgument value) {
  if ((lowering.bits("op_sel_hi") >> source.position & 1) == 0) {
    return modifySource(lowering, {source.operand, isa::kValueType<f32>, source.position, false}, value);
  }
  value =
      modifySource(lowering, {source.operand, isa::kValueType<f16>, source.position, source.highHalf}, value);
  return lowering.compute<isa::widenHalf>({value});
}

// Applies the one of these lane functions that suits a float type.
template <auto kHalf, auto kHalfPair, auto kSingle, auto kDouble>
LaneArgument computeFloat(Lowering& lowering, ValueType type, LaneArgument value, LaneArgument setting = {}) {
  if (type.bits == 64) return lowering.compute<kDouble>({value, setting});
  if (type.bits == 16)
    return type.packed ? lowering.compute<kHalfPair>({value, setting})
                       : lowering.compute<kHalf>({value, setting});
  const LaneArgument first = lowering.compute<kSingle>({value, setting});
  if (type.packed) lowering.compute<kSingle>({value.dword(1), setting});
  return first;
}

// Before gfx10 a 16-bit result clears the other half, except for the instructions that gfx9 gave an op_sel.
bool keepsOtherHalf(const Lowering& lowering) {
  if (lowering.name().starts_with("s_") || lowering.name().starts_with("v_s_")) return false;
  if (lowering.target.has(Feature::KeepsHighHalf)) return true;
  const isa::Instruction& instruction = lowering.instruction;
  const bool threeOperandEncoding = instruction.encoding.empty() && instruction.words[0] >> 31 != 0;
  return lowering.target.has(Feature::PackedMath) && threeOperandEncoding &&
         instruction.mnemonic.find("_legacy_") == std::string::npos;
}

}  // namespace

FloatMode::FloatMode(const Lowering& lowering, ValueType type) {
  if (type.number != Number::Float) return;
  const u32 mode = lowering.setting.mode >> (type.bits == 32 ? 0 : 2);
  rounding = mode & 3;
  flushesSources = (mode & 0x10) == 0;
  flushesResult = (mode & 0x20) == 0;
}

isa::Mode laneMode(const Lowering& lowering) {
  u32 mode = lowering.setting.mode & 0x3ff;
  if (!lowering.target.has(Feature::IeeeModeBits)) mode |= isa::Mode::kDx10Clamp | isa::Mode::kIeee;
  if ((lowering.setting.mode & kModeFp16Overflow) != 0) mode |= isa::Mode::kFp16Overflow;
  if (lowering.target.has(Feature::Fp8Ocp)) mode |= isa::Mode::kFp8Ocp;
  return {mode};
}

LaneArgument flushDenormals(Lowering& lowering, LaneArgument value, ValueType type) {
  return computeFloat<isa::flushHalf, isa::flushHalfPair, isa::flushSingle, isa::flushDouble>(lowering, type,
                                                                                              value);
}

LaneArgument modifySource(Lowering& lowering, const VectorSource& source, LaneArgument value) {
  if (source.type.number == Number::Mixed) return modifyMixed(lowering, source, value);
  value = source.type.packed ? modifyPair(lowering, source, value) : modifySingle(lowering, source, value);
  const bool mayBeDenormal = source.operand.kind != isa::OperandKind::Float;
  return mayBeDenormal && FloatMode(lowering, source.type).flushesSources
             ? flushDenormals(lowering, value, source.type)
             : value;
}

VectorResult::VectorResult(Lowering& lowering, const isa::Signature& signature, bool highHalf)
    : lowering_(lowering), type_(signature.result), flush_(FloatMode(lowering, type_).flushesResult) {
  if (type_.number == Number::Float) {
    clamp_ = !signature.takes(isa::Role::Clamp) && lowering.flag("clamp");
    const i64 factor = lowering.number("mul");
    const bool halves = lowering.flag("div");
    // The card ignores omod in IEEE mode, and when it keeps denormal results.
    if ((factor != 0 || halves) && flush_ && (lowering.setting.mode & kModeIeee) == 0)
      scale_ = halves ? 0 : factor / 2 + 1;
    if (type_.bits == 16 && laneMode(lowering).has(isa::Mode::kFp16Overflow))
      lowering.refuse("the FP16_OVFL mode is not modelled");
  }

  Field field;
  if (const isa::Modifier* unused = lowering.modifier("dst_unused")) {
    field = sdwaField(lowering.modifier("dst_sel"));
    rest_ = unused->value == "UNUSED_PRESERVE" ? Rest::Preserve
            : unused->value == "UNUSED_SEXT"   ? Rest::Sign
                                               : Rest::Zero;
  } else if (type_.isHalf() && (highHalf || keepsOtherHalf(lowering))) {
    field = {highHalf ? 16U : 0U, 16};
    rest_ = Rest::Preserve;
  }
  offset_ = field.offset;
  width_ = field.width;
}

bool VectorResult::needsSteps() const { return scale_ || clamp_ || flush_ || width_ != 32; }

void VectorResult::finish(LaneArgument value, Slot destination, LaneArgument oldValue, Slot mask) {
  using isa::clampOutput;
  using isa::scaleOutput;
  if (scale_) {
    if (type_.packed) lowering_.refuse("omod on a packed result is not modelled");
    value = computeFloat<scaleOutput<f16>, scaleOutput<f16>, scaleOutput<f32>, scaleOutput<f64>>(
        lowering_, type_, value, settingOf(*scale_));
  }
  if (clamp_) {
    value = computeFloat<clampOutput<f16>, isa::clampOutputPair, clampOutput<f32>, clampOutput<f64>>(
        lowering_, type_, value, settingOf(laneMode(lowering_).value));
  }
  if (flush_) value = flushDenormals(lowering_, value, type_);

  const LaneArgument offset = settingOf(offset_);
  const LaneArgument width = settingOf(width_);
  if (width_ == 32) {
    lowering_.emitCopy(destination, value, type_.dwords(), mask);
  } else if (rest_ == Rest::Sign) {
    lowering_.emitLanes<isa::insertSignedField>(destination, mask, {value, offset, width});
  } else {
    const LaneArgument rest = rest_ == Rest::Preserve ? oldValue : LaneArgument{kZeroSlot, 0};
    lowering_.emitLanes<isa::insertField>(destination, mask, {value, rest, offset, width});
  }
}

}  // namespace gcnkit::emu
