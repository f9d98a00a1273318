#include "isa/instruction.h"

namespace gcnkit::isa {

u64 Operand::constantBits(ValueType type) const {
  const bool wide = type.bits == 64;
  if (kind == OperandKind::Literal) {
    const auto literal = static_cast<u32>(integer);
    if (wide && type.number == Number::Float) return u64{literal} << 32;
    return wide && type.number == Number::Signed ? static_cast<i64>(static_cast<i32>(literal)) : literal;
  }
  if (kind != OperandKind::Float) return wide ? integer : static_cast<u32>(integer);
  if (wide) return bitCast<u64>(real);
  const u32 single = bitCast<u32>(static_cast<f32>(real));
  if (type.number == Number::BFloat) return single >> 16;
  return type.number == Number::Float && type.bits == 16 ? bitCast<u16>(static_cast<f16>(real)) : single;
}

const Modifier* Instruction::findModifier(std::string_view name) const {
  for (const Modifier& modifier : modifiers) {
    if (modifier.name == name) return &modifier;
  }
  return nullptr;
}

}  // namespace gcnkit::isa
