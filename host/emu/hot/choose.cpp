#include <unordered_map>

#include "emu/hot/hot_operands.h"
#include "emu/lowering.h"

namespace gcnkit::emu {
namespace {

// A hot function whose operands are all integers must give the same result in any HostFloatMode.
bool usesFloats(const isa::Signature& signature) {
  const auto isFloat = [](isa::ValueType type) {
    return type.number != isa::Number::Unsigned && type.number != isa::Number::Signed;
  };
  bool found = isFloat(signature.result);
  for (const isa::Parameter& parameter : signature) found |= isFloat(parameter.type);
  return found;
}

}  // namespace

const HotFunction* hotFunction(Handler general) {
  static const auto& byHandler = *[] {
    auto* index = new std::unordered_map<Handler, const HotFunction*>;
    for (const auto table : {hotIntegerFunctions(), hotFloatFunctions()}) {
      for (const HotFunction& function : table) (*index)[function.general] = &function;
    }
    return index;
  }();
  const auto found = byHandler.find(general);
  return found == byHandler.end() ? nullptr : found->second;
}

bool Lowering::appendHot(Handler general, const LaneOperands& operands, HostFloatMode mode) {
  const HotFunction* function = hotFunction(general);
  if (function == nullptr) return false;

  const auto scalarIn = [&](Slot row) {
    for (const PendingBroadcast& pending : pending_) {
      if (pending.row == row) return pending.value;
    }
    return Scalar{.slot = row};
  };
  StepOf<HotOperands<isa::kMaxParameters>> step{
      .payload = {.header = {operands.result, operands.flag, operands.mask, operands.half}}};
  unsigned uniforms = 0;
  for (unsigned index = 0; index < function->signature.count; ++index) {
    const LaneArgument from = operands.arguments[index];
    if (function->signature.parameters[index].role == isa::Role::Clamp && from.slot != 0) return false;
    HotArgument& argument = step.payload.arguments[index] = {.low = from.slot, .high = from.dword(1).slot};
    if (from.uniform()) {
      const Scalar low = scalarIn(argument.low);
      const Scalar high = scalarIn(argument.high);
      argument = {low.slot, high.slot, {static_cast<u32>(low.constant), static_cast<u32>(high.constant)}};
      uniforms |= 1U << index;
    }
    if (function->signature.parameters[index].type.isHalf()) argument.high = from.shift;
  }
  if (uniforms >= kHotVariants || function->variants[uniforms] == nullptr) return false;

  if (usesFloats(function->signature)) useHostMode(mode);
  step.step.run = function->variants[uniforms];
  const std::size_t bytes =
      sizeof(Step) + sizeof(HotHeader) + function->signature.count * sizeof(HotArgument);
  appendBytes(&step, (bytes + sizeof(Step) - 1) / sizeof(Step) * sizeof(Step));
  return true;
}

}  // namespace gcnkit::emu
