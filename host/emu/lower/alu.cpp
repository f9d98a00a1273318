#include <unordered_map>

#include "emu/lower/families.h"
#include "emu/lower/vector_alu.h"
#include "emu/operations.h"
#include "isa/definition.h"

namespace gcnkit::emu {
namespace {

Handler handlerOf(const isa::Definition& definition) {
  static const auto& byName = *[] {
    auto* index = new std::unordered_map<std::string_view, Handler>;
    for (const HandlerTable table : handlerTables()) {
      for (const NamedHandler& entry : table()) (*index)[entry.name] = entry.handler;
    }
    return index;
  }();
  return byName.at(definition.name);
}

void lowerScalarAlu(Lowering& lowering, const isa::Signature& signature, Handler handler) {
  ScalarOperands operands;
  unsigned nextOperand = 0;
  if (signature.result.bits != 0)
    operands.result = lowering.scalarDestination(lowering.operand(nextOperand++));
  for (Scalar* argument = operands.arguments; const isa::Parameter& parameter : signature) {
    switch (parameter.role) {
      case isa::Role::Source:
        *argument = lowering.scalarSource(lowering.operand(nextOperand++), parameter.type);
        break;
      case isa::Role::Old: *argument = lowering.scalarSource(lowering.operand(0), parameter.type); break;
      case isa::Role::Exec: argument->slot = isa::kExec; break;
      default: break;  // SCC
    }
    ++argument;
  }
  if (nextOperand != lowering.instruction.operands.size()) lowering.refuse("this form of it is not modelled");
  appendScalar(lowering, handler, operands);
}

}  // namespace

bool lowerAlu(Lowering& lowering) {
  const isa::Definition* definition = isa::findDefinition(lowering.name(), lowering.target);
  if (definition == nullptr) return false;
  const auto lower = definition->unit == isa::Unit::Scalar ? lowerScalarAlu : lowerVectorAlu;
  lower(lowering, definition->signature, handlerOf(*definition));
  return true;
}

}  // namespace gcnkit::emu
