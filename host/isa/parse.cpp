#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <charconv>

#include "isa/instruction.h"

namespace gcnkit::isa {
namespace {

using llvm::StringRef;

struct NamedRegister {
  StringRef name;
  unsigned index;
  unsigned count;
};
constexpr NamedRegister kNamedRegisters[] = {
    {"vcc", kVcc, 2}, {"exec", kExec, 2},   {"flat_scratch", kFlatScratch, 2}, {"xnack_mask", kXnackMask, 2},
    {"m0", kM0, 1},   {"src_scc", kScc, 1},
};

struct RegisterFile {
  StringRef prefix;
  OperandKind kind;
  unsigned first;
};
constexpr RegisterFile kRegisterFiles[] = {{"v", OperandKind::Vgpr, 0},
                                           {"s", OperandKind::Sgpr, 0},
                                           {"a", OperandKind::Agpr, 0},
                                           {"ttmp", OperandKind::Sgpr, kTtmp}};

bool unwrap(StringRef& text, StringRef open, StringRef close) {
  if (text.size() < open.size() + close.size() || !text.starts_with(open) || !text.ends_with(close)) {
    return false;
  }
  text = text.drop_front(open.size()).drop_back(close.size());
  return true;
}

bool parseNamedRegister(StringRef text, Operand& operand) {
  const bool high = text.consume_back("_hi");
  const bool part = high || text.consume_back("_lo");
  for (const NamedRegister& named : kNamedRegisters) {
    if (text != named.name) continue;
    operand.kind = OperandKind::Sgpr;
    operand.index = named.index + (high ? 1 : 0);
    operand.count = part ? 1 : named.count;
    return true;
  }
  return false;
}

bool parseNumberedRegister(StringRef text, Operand& operand) {
  const Half half = text.consume_back(".l") ? Half::Low : text.consume_back(".h") ? Half::High : Half::Whole;
  for (const RegisterFile& file : kRegisterFiles) {
    StringRef range = text;
    if (!range.consume_front(file.prefix)) continue;
    const auto [firstText, lastText] = unwrap(range, "[", "]") ? range.split(':') : std::pair(range, range);
    unsigned first = 0;
    unsigned last = 0;
    if (firstText.getAsInteger(10, first) || lastText.getAsInteger(10, last)) return false;
    operand.kind = file.kind;
    operand.index = file.first + first;
    operand.count = last - first + 1;
    operand.half = half;
    return true;
  }
  return false;
}

bool parseConstant(StringRef text, Operand& operand) {
  const bool literal = unwrap(text, "lit(", ")") || text.starts_with("0x");
  if (u64 bits = 0; literal && !text.getAsInteger(0, bits)) {
    operand.kind = OperandKind::Literal;
    operand.integer = static_cast<i64>(bits);
  } else if (!text.getAsInteger(0, operand.integer)) {
    operand.kind = OperandKind::Integer;
  } else if (text.contains('.') &&
             std::from_chars(text.begin(), text.end(), operand.real).ptr == text.end()) {
    operand.kind = OperandKind::Float;
  } else {
    return false;
  }
  return true;
}

Operand parseOperand(StringRef text) {
  Operand operand;
  if (parseConstant(text, operand)) return operand;
  operand.negate = unwrap(text, "neg(", ")") || text.consume_front("-");
  operand.absolute = unwrap(text, "|", "|");
  operand.signExtend = unwrap(text, "sext(", ")");
  if (parseNumberedRegister(text, operand) || parseNamedRegister(text, operand) ||
      parseConstant(text, operand)) {
    return operand;
  }
  operand.kind = text == "off" ? OperandKind::Off : text == "null" ? OperandKind::Null : OperandKind::Symbol;
  if (operand.kind == OperandKind::Symbol) operand.symbol = text;
  return operand;
}

Modifier parseModifier(StringRef text) {
  const StringRef name = text.take_until([](char c) { return c == ':' || c == '('; });
  StringRef value = text.drop_front(name.size());
  if (!value.consume_front(":")) unwrap(value, "(", ")");
  return {name.str(), value.str()};
}

// Takes the text up to the next space or comma that is outside brackets.
StringRef takeWord(StringRef& text) {
  int depth = 0;
  const StringRef word = text.take_until([&](char c) {
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    return depth <= 0 && (c == ' ' || c == ',');
  });
  text = text.drop_front(word.size());
  return word;
}

}  // namespace

i64 Modifier::number() const {
  i64 result = 0;
  StringRef(value).getAsInteger(0, result);
  return result;
}

std::vector<unsigned> Modifier::list() const {
  std::vector<unsigned> result;
  StringRef rest = StringRef(value).trim("[]");
  for (unsigned item = 0; !rest.consumeInteger(10, item); rest.consume_front(",")) result.push_back(item);
  return result;
}

Instruction parseInstruction(std::string_view text) {
  Instruction instruction;
  instruction.text = StringRef(text).trim();
  auto [rest, second] = StringRef(instruction.text).split(" :: ");
  if (!second.empty()) instruction.second = std::make_unique<Instruction>(parseInstruction(second));

  StringRef mnemonic = takeWord(rest);
  for (const StringRef suffix : {"_e64_dpp", "_e32", "_e64", "_sdwa", "_dpp"}) {
    if (!mnemonic.consume_back(suffix)) continue;
    instruction.encoding = suffix.drop_front();
    break;
  }
  instruction.mnemonic = mnemonic;

  instruction.operands.reserve(std::ranges::count(rest, ',') + 1);
  // Commas join the operands. A lone word is an operand if it is a register or a number.
  bool afterComma = false;
  for (bool first = true; !(rest = rest.ltrim()).empty(); first = false) {
    const StringRef word = takeWord(rest);
    const bool beforeComma = rest.consume_front(",");
    Operand operand = first || afterComma ? parseOperand(word) : Operand{.kind = OperandKind::Symbol};
    if (beforeComma || afterComma || operand.kind != OperandKind::Symbol) {
      instruction.operands.push_back(std::move(operand));
    } else if (word != "|") {
      instruction.modifiers.push_back(parseModifier(word));
    }
    afterComma = beforeComma;
  }
  // LLVM gives the DPP form of a compare no suffix.
  const bool dpp =
      instruction.findModifier("row_mask") != nullptr || instruction.findModifier("dpp8") != nullptr;
  if (dpp && instruction.encoding.empty()) instruction.encoding = "dpp";
  return instruction;
}

}  // namespace gcnkit::isa
