#include "emu/lower/vector_alu.h"

#include "emu/lower/lane_routing.h"
#include "emu/operations.h"

namespace gcnkit::emu {
namespace {

using isa::Operand;
using isa::Role;

class VectorAlu {
 public:
  VectorAlu(Lowering& lowering, const isa::Signature& signature)
      : lowering_(lowering),
        signature_(signature),
        rules_(isa::floatRulesOf(lowering.name(), lowering.target)),
        once_(lowering.name().starts_with("s_") || lowering.name().starts_with("v_s_")),
        indexed_(lowering.name().starts_with("v_movrel") ||
                 ((lowering.setting.mode & kModeGprIndex) != 0 && !once_)),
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
      compare(handler);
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

  void compare(Handler handler) {
    lowering_.ignore({"clamp"});  // it only makes the comparison a signalling one
    lowering_.append(handler, operands_, hostModeFor(lowering_, signature_, rules_));

    const Slot flag = operands_.flag;
    if (once_) {
      emitScalar<isa::maskedScalar>(lowering_, isa::kScc, {.slot = flag}, {.constant = 1});
    } else if (writesExec() && flag != isa::kExec) {
      const auto copy =
          lowering_.waveSize() == 32 ? emitScalar<isa::copyScalar> : emitScalar<isa::copyScalarPair>;
      copy(lowering_, isa::kExec, {.slot = flag}, {}, {});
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
    const VectorSource source{operand, type, position, selectsHigh(operand, position), rules_};
    const bool routed = position == 0 && lowering_.instruction.encoding.ends_with("dpp");
    if (operand.isConstant() && !routed && (type.elements == 1 || type.packed))
      return modifiedConstant(lowering_, source);

    LaneArgument value = fetch(operand, type, static_cast<IndexedOperand>(position));
    if (routed) {
      const RoutedSource moved = applyDpp(lowering_, value, type.dwords());
      value = moved.value;
      operands_.mask = moved.mask;
    }
    return modifySource(lowering_, source, value);
  }

  LaneArgument bindOld(isa::ValueType type) {
    const LaneArgument value = fetch(*destination_, type, IndexedOperand::Destination);
    return modifySource(
        lowering_, {*destination_, type, kOldValuePosition, type.isHalf() && destinationIsHigh(), rules_},
        value);
  }

  // An instruction has at most one of these. In an integer dot product, neg_lo says which sources are signed.
  unsigned selector() {
    return lowering_.number("bitop3") | lowering_.number("byte_sel") | lowering_.bits("neg_lo");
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
      case Role::Selector: return settingOf(selector());
      case Role::Mode: return settingOf(laneMode(lowering_).value);
      case Role::Lane:
      case Role::Exec: break;
    }
    return {};
  }

  void runLaneLoop(Handler handler, Slot result, Slot mask, HostFloatMode mode) {
    LaneOperands operands = operands_;
    operands.result = result;
    operands.mask = mask;
    lowering_.append(handler, operands, mode);
  }

  void runInStages(Handler handler, VectorResult& result, Slot destination, HostFloatMode mode) {
    const LaneArgument old =
        result.needsOldValue() ? fetch(*destination_, kBits32, IndexedOperand::Destination) : LaneArgument{};
    if (const std::optional<Slot> rows = result.towardZeroRows()) {
      HostFloatMode towardZero = mode;
      towardZero.rounding = isa::fp::Rounding::TowardZero;
      runLaneLoop(handler, *rows, kAllLanesSlot, towardZero);
    }
    const Slot value = lowering_.temporaryRows(operands_.resultRows);
    runLaneLoop(handler, value, signature_.writesFlag ? operands_.mask : kAllLanesSlot, mode);
    result.finish(value, destination, old, operands_.mask, mode);
  }

  void computeValue(Handler handler) {
    const unsigned rows = operands_.resultRows = signature_.result.dwords();
    const bool indirect = once_ || (indexed_ && destination_->kind == isa::OperandKind::Vgpr);
    const Slot destination = indirect ? lowering_.temporaryRows(rows) : lowering_.vectorSlot(*destination_);
    if (!once_ && destination_->count != rows) lowering_.refuse("this form of it is not modelled");

    VectorResult result(lowering_, signature_, rules_, signature_.result.isHalf() && destinationIsHigh(),
                        indirect);
    const HostFloatMode mode = hostModeFor(lowering_, signature_, rules_);
    if (result.needsSteps()) {
      runInStages(handler, result, destination, mode);
    } else {
      operands_.half = result.halfPlacement();
      runLaneLoop(handler, destination, operands_.mask, mode);
    }

    if (once_) {
      emitReadLane(lowering_, lowering_.scalarDestination(*destination_), destination, {});
    } else if (indirect) {
      writeIndexed(lowering_, *destination_, destination, operands_.mask);
    }
  }

  Lowering& lowering_;
  const isa::Signature& signature_;
  isa::FloatRules rules_;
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
