#include "isa/memory_access.h"

#include <algorithm>
#include <utility>

namespace gcnkit::isa {
namespace {

using enum AtomicOperation;

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

struct Width {
  u8 bytes;
  bool signExtend = false;
  std::string_view kind{};  // what it adds to the name of an atomic operation
};

// clang-format off
constexpr Named<Space> kSpaces[] = {
    {"s_buffer_", Space::ScalarBuffer}, {"s_scratch_", Space::ScalarScratch}, {"s_", Space::Scalar},
    {"buffer_", Space::Buffer}, {"tbuffer_", Space::Buffer}, {"global_", Space::Global}, {"flat_", Space::Flat},
    {"scratch_", Space::Scratch}, {"ds_", Space::Lds},
};
constexpr Named<Width> kWidths[] = {
    {"byte", {1}},        {"b8", {1}},        {"ubyte", {1}},        {"u8", {1}},
    {"short", {2}},       {"b16", {2}},       {"ushort", {2}},       {"u16", {2}},
    {"sbyte", {1, true}}, {"i8", {1, true}},  {"sshort", {2, true}}, {"i16", {2, true}},
    {"dword", {4}},       {"b32", {4}},       {"dwordx2", {8}},      {"b64", {8}},
    {"dwordx3", {12}},    {"b96", {12}},      {"dwordx4", {16}},     {"b128", {16}},
    {"dwordx8", {32}},    {"b256", {32}},     {"dwordx16", {64}},    {"b512", {64}},
    {"u32", {4}},         {"u64", {8}},       {"x2", {8}},
    {"i32", {4, false, "_i"}}, {"f32", {4, false, "_f"}}, {"f16", {4, false, "_f"}},
    {"i64", {8, false, "_i"}}, {"f64", {8, false, "_f"}}, {"bf16", {4, false, "_bf"}},
};
constexpr Named<u8> kComponents[] = {{"x", 1}, {"xy", 2}, {"xyz", 3}, {"xyzw", 4}};
constexpr Named<u8> kElementBits[] = {{"b4", 4}, {"b6", 6}, {"b8", 8}, {"b16", 16}};
constexpr Named<Form> kForms[] = {
    {"addtid", Form::AddLane}, {"2addr", Form::TwoAddress}, {"block", Form::Block},      {"tr", Form::Transposed},
    {"lds", Form::WithLds},    {"format", Form::Formatted}, {"src2", Form::DataFromLds},
};
constexpr Named<Direction> kMoves[] = {
    {"load", Direction::Load}, {"read", Direction::Load}, {"store", Direction::Store}, {"write", Direction::Store},
};
constexpr Named<AtomicOperation> kOperations[] = {
    {"swap", Swap}, {"wrxchg", Swap}, {"storexchg", Swap}, {"write", Swap}, {"condxchg32", ConditionalSwap},
    {"cmpswap", CompareSwap}, {"cmpst", CompareSwap}, {"cmpstore", CompareSwap},
    {"add", Add}, {"append", Add}, {"sub", Subtract}, {"consume", Subtract}, {"rsub", ReverseSubtract},
    {"csub", ClampedSubtract}, {"sub_clamp", ClampedSubtract}, {"cond_sub", ConditionalSubtract},
    {"wrap", Wrap}, {"inc", Increment}, {"dec", Decrement},
    {"umin", Min}, {"min", Min}, {"smin", SignedMin}, {"min_i", SignedMin},
    {"umax", Max}, {"max", Max}, {"smax", SignedMax}, {"max_i", SignedMax},
    {"and", And}, {"or", Or}, {"xor", Xor}, {"mskor", MaskOr},
    {"add_f", FloatAdd}, {"pk_add_f", PackedHalfAdd}, {"pk_add_bf", PackedBfloatAdd},
    {"fmin", FloatMin}, {"min_f", FloatMin}, {"min_num_f", FloatMinNumber},
    {"fmax", FloatMax}, {"max_f", FloatMax}, {"max_num_f", FloatMaxNumber},
    {"fcmpswap", FloatCompareSwap}, {"cmpswap_f", FloatCompareSwap},
    {"cmpst_f", FloatCompareSwap}, {"cmpstore_f", FloatCompareSwap},
};
// clang-format on

template <class Value, std::size_t kCount>
bool lookUp(const Named<Value> (&table)[kCount], std::string_view name, Value& value) {
  const auto* found = std::ranges::find(table, name, &Named<Value>::name);
  if (found != std::end(table)) value = found->value;
  return found != std::end(table);
}

bool takeSuffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

// Generations put the same words in different orders. Returns the words that name the operation.
std::string readWords(std::string_view words, MemoryAccess& access) {
  std::string operation;
  Width width{4};
  for (std::size_t start = 0, end = 0; start < words.size(); start = end + 1) {
    end = std::min(words.find('_', start), words.size());
    std::string_view word = words.substr(start, end - start);
    if (access.form == Form::Transposed && lookUp(kElementBits, word, access.elementBits)) continue;
    if (lookUp(kWidths, word, width) || lookUp(kForms, word, access.form) ||
        lookUp(kComponents, word, access.components) || word == "rtn") {
      continue;
    }
    if (word == "d16" || word == "hi") {
      access.half = word == "hi" ? Half::High : Half::Low;
    } else if (word == "atomic") {
      access.direction = Direction::Atomic;
    } else if (word == "stride64") {
      access.offsetScale = 64;
    } else {
      if (takeSuffix(word, "st64")) access.offsetScale = 64;
      if (!word.ends_with("32") && takeSuffix(word, "2")) access.form = Form::TwoAddress;
      operation.append(operation.empty() ? "" : "_").append(word);
    }
  }
  access.bytes = width.bytes;
  access.signExtend = width.signExtend;
  return operation.append(width.kind);
}

bool readMnemonic(std::string_view mnemonic, MemoryAccess& access) {
  const auto* space =
      std::ranges::find_if(kSpaces, [&](const auto& entry) { return mnemonic.starts_with(entry.name); });
  if (space == std::end(kSpaces)) return false;
  access.space = space->value;
  const std::string operation = readWords(mnemonic.substr(space->name.size()), access);
  if (space->name == "tbuffer_") access.form = Form::Typed;
  if (operation == "append" || operation == "consume") access.form = Form::Counter;
  if (access.form == Form::Transposed && access.elementBits == 0) access.elementBits = access.bytes;
  if (access.form != Form::DataFromLds && lookUp(kMoves, operation, access.direction)) return true;
  if (access.space == Space::Lds) access.direction = Direction::Atomic;
  return access.direction == Direction::Atomic && lookUp(kOperations, operation, access.operation);
}

bool returnsOldValue(const Instruction& instruction, const MemoryAccess& access) {
  if (access.space == Space::Lds)
    return access.form == Form::Counter || instruction.mnemonic.find("_rtn_") != std::string::npos;
  return std::ranges::any_of(instruction.modifiers, [](const Modifier& modifier) {
    return modifier.name == "glc" || modifier.name == "sc0" || modifier.value.ends_with("_RETURN");
  });
}

void findOperands(const Instruction& instruction, MemoryAccess& access) {
  auto next = [&, index = std::size_t{0}](bool present = true) mutable -> const Operand* {
    if (!present || index == instruction.operands.size()) return nullptr;
    const Operand& operand = instruction.operands[index++];
    return operand.kind == OperandKind::Off ? nullptr : &operand;
  };
  const bool inRegisters = access.form != Form::WithLds;
  const bool loads = access.direction == Direction::Load;
  const bool returns =
      loads || (access.direction == Direction::Atomic && returnsOldValue(instruction, access));
  if (access.isScalar() || access.space == Space::Buffer) {
    const Operand* registers = next(inRegisters);
    access.result = returns ? registers : nullptr;
    access.data = loads ? nullptr : registers;
    access.address = next(access.space == Space::Buffer && (inRegisters || loads));
  } else {
    access.result = next(returns && inRegisters);
    access.address = next(access.form != Form::AddLane && access.form != Form::Counter);
    access.data = next(!loads);
    access.second = next(access.space == Space::Lds);
    if (instruction.mnemonic.starts_with("ds_cmpst_")) std::swap(access.data, access.second);
  }
  access.base = next();
  access.scalarOffset = next();
}

}  // namespace

std::optional<MemoryAccess> findMemoryAccess(const Instruction& instruction) {
  MemoryAccess access;
  if (!readMnemonic(instruction.mnemonic, access)) return std::nullopt;
  if (instruction.findModifier("lds") != nullptr) access.form = Form::WithLds;
  findOperands(instruction, access);
  return access;
}

}  // namespace gcnkit::isa
