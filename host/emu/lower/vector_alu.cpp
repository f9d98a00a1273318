#include "emu/lower/vector_alu.h"

#include <cfenv>

#include "emu/lower/lane_routing.h"

namespace gcnkit::emu {
namespace {

using isa::Operand;
using isa::Role;

constexpr int kHostRounding[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};

class VectorAlu {
 public:
  VectorAlu(Lowering& lowering, const isa::Signature& signature)
      : lowering_(lowering),
        signature_(signature),
        once_(lowering.name().starts_with("s_") || lowering.name().starts_with("v_s_")),
        indexed_((lowering.setting.mode & kModeGprIndex) != 0 && !once_),
        opSel_(lowering.bits("op_sel")) {}

  void lower(Handler handler) {
    if (once_) operands_.mask = kAllLanesSlot;
    if (signature_.result.bits != 0) destination_ = &lowering_.operand(nextOperand_++);
    if (signature_.writesFlag) bindFlag();
    for (unsigned index = 0; index < signature_.count; ++index) {
      operands_.arguments[index] = bind(signature_.parameters[index]);
    }
    if (nextOperand_ < lowering_.instruction.operands.size())
      lowering_.refuse("this form of it is not modelled");

    if (destination_ == nullptr) {
      lowering_.append(handler, operands_);
      finishCompare();
    } else {
      computeValue(handler);
    }
  }

 private:
  bool writesExec() const { return lowering_.name().starts_with("v_cmpx_"); }

  void bindFlag() {
    if (once_) {
      operands_.flag = lowering_.temporaryScalars(2);
    } else if (writesExec() && lowering_.target.has(Feature::CompareWritesOnlyExec)) {
      operands_.flag = isa::kExec;
    } else {
      operands_.flag = lowering_.scalarDestination(lowering_.operand(nextOperand_++));
    }
  }

  void finishCompare() {
    const Slot flag = operands_.flag;
    if (once_) {
      lowering_.emit([=](Wave& wave) { wave.file[isa::kScc] = wave.file[flag] & 1; });
    } else if (writesExec() && flag != isa::kExec) {
      lowering_.emit([=](Wave& wave) { wave.writeMask(isa::kExec, wave.mask(flag)); });
    }
  }

  // op_sel has a bit for each source, and then one for the destination. Packed instructions have no last one.
  bool selectsHigh(const Operand& operand, unsigned position) const {
    if (operand.half != isa::Half::Whole) return operand.half == isa::Half::High;
    return !signature_.takes(Role::OpSel) && (opSel_ >> position & 1) != 0;
  }

  bool destinationIsHigh() const {
    if (lowering_.name().ends_with("mixhi_f16")) return true;
    unsigned sources = 0;
    for (const isa::Parameter& parameter : signature_) sources += parameter.role == Role::Source;
    const isa::Modifier* opSel = lowering_.instruction.findModifier("op_sel");
    const unsigned entries = opSel != nullptr ? opSel->list().size() : 0;
    return selectsHigh(*destination_, std::max(entries, sources + 1) - 1);
  }

  LaneArgument fetch(const Operand& operand, isa::ValueType type, IndexedOperand which) {
    if (indexed_ && operand.kind == isa::OperandKind::Vgpr) return readIndexed(lowering_, operand, which);
    return lowering_.laneSource(operand, type);
  }

  LaneArgument bindSource(isa::ValueType type) {
    const Operand& operand = lowering_.operand(nextOperand_++);
    const unsigned position = nextSource_++;
    const bool mixedHalf =
        type.number == isa::Number::Mixed && (lowering_.bits("op_sel_hi") >> position & 1) != 0;
    LaneArgument value =
        fetch(operand, mixedHalf ? isa::kValueType<f16> : type, static_cast<IndexedOperand>(position));
    if (position == 0 && lowering_.instruction.encoding.ends_with("dpp")) {
      const RoutedSource routed = applyDpp(lowering_, value, type.dwords());
      value = routed.value;
      operands_.mask = routed.mask;
    }
    return modifySource(lowering_, {operand, type, position, selectsHigh(operand, position)}, value);
  }

  LaneArgument bindOld(isa::ValueType type) {
    const LaneArgument value = fetch(*destination_, type, IndexedOperand::Destination);
    constexpr unsigned kNoSourceModifiers = 3;
    return modifySource(
        lowering_, {*destination_, type, kNoSourceModifiers, type.isHalf() && destinationIsHigh()}, value);
  }

  LaneArgument bind(const isa::Parameter& parameter) {
    switch (parameter.role) {
      case Role::Source: return bindSource(parameter.type);
      case Role::Old: return bindOld(parameter.type);
      case Role::Flag:
        // A dual-issue instruction has no room to name its mask.
        if (lowering_.name().starts_with("v_dual_")) return {isa::kVcc};
        return {lowering_.maskSource(lowering_.operand(nextOperand_++))};
      case Role::Vcc: return {isa::kVcc};
      case Role::Clamp: return settingOf(lowering_.flag("clamp"));
      case Role::OpSel: return settingOf(opSel_);
      case Role::Selector: return settingOf(lowering_.number("bitop3") | lowering_.number("byte_sel"));
      case Role::Mode: return settingOf(laneMode(lowering_).value);
      case Role::Lane:
      case Role::Exec: break;
    }
    return {};
  }

  void runLaneLoop(Handler handler) {
    const int rounding = kHostRounding[FloatMode(lowering_, signature_.result).rounding];
    if (rounding != FE_TONEAREST) lowering_.emit([=](Wave&) { std::fesetround(rounding); });
    lowering_.append(handler, operands_);
    if (rounding != FE_TONEAREST) lowering_.emit([](Wave&) { std::fesetround(FE_TONEAREST); });
  }

  void computeValue(Handler handler) {
    const unsigned rows = operands_.resultRows = signature_.result.dwords();
    const bool indirect = once_ || (indexed_ && destination_->kind == isa::OperandKind::Vgpr);
    const Slot destination = indirect ? lowering_.temporaryRows(rows) : lowering_.vectorSlot(*destination_);
    if (!once_ && destination_->count != rows) lowering_.refuse("this form of it is not modelled");

    VectorResult result(lowering_, signature_, signature_.result.isHalf() && destinationIsHigh());
    operands_.result = result.needsSteps() ? lowering_.temporaryRows(rows) : destination;
    runLaneLoop(handler);
    if (result.needsSteps()) {
      const LaneArgument old = result.needsOldValue()
                                   ? fetch(*destination_, kBits32, IndexedOperand::Destination)
                                   : LaneArgument{};
      result.finish({operands_.result}, destination, old, operands_.mask);
    }

    if (once_) {
      const Slot scalar = lowering_.scalarDestination(*destination_);
      lowering_.emit([=](Wave& wave) { wave.file[scalar] = wave.file[destination]; });
    } else if (indirect) {
      writeIndexed(lowering_, *destination_, destination, operands_.mask);
    }
  }

  Lowering& lowering_;
  const isa::Signature& signature_;
  bool once_;  // a scalar instruction that borrows a vector definition
  bool indexed_;
  u32 opSel_;
  LaneOperands operands_;
  const Operand* destination_ = nullptr;
  unsigned nextOperand_ = 0;
  unsigned nextSource_ = 0;
};

}  // namespace

void lowerVectorAlu(Lowering& lowering, const isa::Signature& signature, Handler handler) {
  VectorAlu(lowering, signature).lower(handler);
}

}  // namespace gcnkit::emu
