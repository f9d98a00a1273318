#include "emu/compiled/block_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "emu/compiled/functions.h"

namespace gcnkit::emu {
namespace {

using isa::Role;

std::string literal(u32 value) { return fmt::format("{:#x}U", value); }

std::string words(const std::vector<std::string>& dwords) {
  return fmt::format("Words<{}>{{{}}}", dwords.size(), fmt::join(dwords, ", "));
}

std::string call(std::string_view applier, const isa::Definition& function,
                 const std::vector<std::string>& arguments) {
  return fmt::format("{}<isa::{}>({})", applier, function.name, fmt::join(arguments, ", "));
}

// Some definitions in the other headers take floats as their bits.
bool isIntegerWork(const isa::Definition& function) {
  const auto isInteger = [](isa::ValueType type) { return type.number <= isa::Number::Signed; };
  const std::string_view header = function.header;
  return (header.starts_with("isa/vector/integer") || header.ends_with("/logic.h") ||
          header.ends_with("/parts.h")) &&
         isInteger(function.signature.result) &&
         std::ranges::all_of(function.signature, isInteger, &isa::Parameter::type);
}

// A constant that is only moved or selected may yet become a float's operand.
bool mayFoldConstants(const isa::Definition& function) {
  return isIntegerWork(function) && !function.signature.takes(Role::Flag) &&
         std::ranges::count(function.signature, Role::Source, &isa::Parameter::role) > 1;
}

bool leavesExecAlone(const Operation& operation, const isa::Instruction& instruction) {
  const bool namesExec = std::ranges::any_of(instruction.operands, [](const isa::Operand& operand) {
    return operand.kind == isa::OperandKind::Sgpr && operand.index + operand.count > isa::kExec;
  });
  return !namesExec && !std::holds_alternative<op::Opaque>(operation.what);
}

}  // namespace

std::string BlockWriter::write(std::span<const Piece> pieces, bool fullExec, HostFloatMode mode) {
  fullExec_ = fullExec;
  mode_ = mode;
  for (const auto [operation, at] : pieces) {
    add(*operation, *at);
    // No temporary outlives its instruction.
    if (operation == &at->operations.back())
      std::erase_if(rows_, [](const auto& row) { return row.first < kVgprRows; });
  }
  closeLoop();
  if (mode_ != mode) useFloatMode(mode, *pieces.back().at);
  return std::exchange(text_, {});
}

void BlockWriter::add(const Operation& operation, const LoweredInstruction& at) {
  const auto* lanes = std::get_if<op::Lanes>(&operation.what);
  const auto* scalar = std::get_if<op::ScalarAlu>(&operation.what);
  if (const isa::Definition* function = functionOf(operation)) {
    source_.include(function->header);
    return lanes != nullptr ? addLanes(*lanes, *function, at) : addScalar(scalar->operands, *function);
  }
  if (const auto* broadcast = std::get_if<op::Broadcast>(&operation.what)) return addBroadcast(*broadcast);
  if (addToLoop(operation)) return;
  closeLoop();
  useFloatMode(lanes != nullptr ? lanes->mode : HostFloatMode{}, at);
  text_ += other(operation, at);
  fullExec_ &= leavesExecAlone(operation, *at.instruction);
}

std::string BlockWriter::scalarDword(Scalar value, unsigned dword) const {
  if (value.slot == kZeroSlot) return literal(value.constant >> 32 * dword);
  if (hasAllLanes(value.slot) && 32 * dword < waveSize_) return literal(~0U);
  if (value.slot == kAllLanesSlot) return literal(0);
  return fmt::format("s[{}]", value.slot + dword);
}

std::string BlockWriter::maskAt(Slot slot) const {
  return fmt::format("Mask{{{}, {}}}", scalarDword({.slot = slot}),
                     waveSize_ == 64 ? scalarDword({.slot = slot}, 1) : "0");
}

std::string BlockWriter::isTaken(const op::Branch& branch) const {
  const bool wide = branch.tested != isa::kScc && waveSize_ == 64;
  return fmt::format("(s[{}] | s[{}]) {} 0", branch.tested, branch.tested + (wide ? 1 : 0),
                     branch.ifZero ? "==" : "!=");
}

bool BlockWriter::endsWithLine(std::string_view line) const {
  return text_ == line || text_.ends_with(fmt::format("\n{}", line));
}

std::string BlockWriter::define(std::string_view type, std::string_view value, bool inLoop) {
  const std::string name = fmt::format("t{}", names_++);
  const std::string statement = fmt::format("const {} {} = {};\n", type, name, value);
  (inLoop ? loop_.emplace_back() : text_) += statement;
  return name;
}

void BlockWriter::addScalar(const ScalarOperands& operands, const isa::Definition& function) {
  const isa::Signature& signature = function.signature;
  std::vector<std::string> arguments;
  for (const Scalar* from = operands.arguments; const isa::Parameter& parameter : signature) {
    const Scalar value = parameter.role == Role::Flag ? Scalar{.slot = isa::kScc} : *from;
    std::vector<std::string> dwords{scalarDword(value)};
    if (parameter.type.bits == 64) dwords.push_back(scalarDword(value, 1));
    needScalars(value.slot, dwords.size());
    arguments.push_back(words(dwords));
    ++from;
  }
  const unsigned count = signature.result.dwords();
  needScalars(operands.result, count);
  if (signature.writesExec) needScalars(isa::kExec, count);

  const std::string result = define("auto", call(applierFor(function, {}), function, arguments), false);
  const auto store = [&](Slot first, std::string_view member) {
    for (unsigned dword = 0; dword < count; ++dword)
      text_ += fmt::format("s[{}] = {}.{}.at[{}];\n", first + dword, result, member, dword);
    forgetMasks(first, count);
  };
  if (signature.writesExec) store(isa::kExec, "exec");
  store(operands.result, "value");
  if (signature.writesFlag) {
    text_ += fmt::format("s[{}] = {}.flag;\n", isa::kScc, result);
    forgetMasks(isa::kScc, 1);
  }
}

std::string BlockWriter::laneMask(Slot slot) { return hasAllLanes(slot) ? "" : maskOf(slot); }

void BlockWriter::addBroadcast(const op::Broadcast& broadcast) {
  needScalars(broadcast.value.slot, 1);
  assign(broadcast.row, define("u32", scalarDword(broadcast.value), false), {});
  rows_[broadcast.row].uniform = true;
}

void BlockWriter::addLanes(const op::Lanes& lanes, const isa::Definition& function,
                           const LoweredInstruction& at) {
  const LaneOperands& operands = lanes.operands;
  const isa::Signature& signature = function.signature;
  if (!isIntegerWork(function)) {
    if (loopNeedsMode_ && lanes.mode != mode_) closeLoop();
    useFloatMode(lanes.mode, at);
    loopNeedsMode_ = true;
  }

  const std::string mask = laneMask(operands.mask);
  std::vector<std::string> arguments(signature.count);
  for (unsigned index = 0; index < signature.count; ++index)
    arguments[index] = argument(function, index, operands.arguments[index], mask);
  const std::string result =
      define("auto", call(applierFor(function, isIntegerWork(function) ? HostFloatMode{} : lanes.mode),
                          function, arguments));

  for (unsigned dword = 0; dword < signature.result.dwords(); ++dword) {
    const Slot row = operands.result + dword * kRow;
    std::string value = fmt::format("{}.value.at[{}]", result, dword);
    if (const HalfPlacement half = operands.half;
        signature.result.isHalf() && (half.shift != 0 || half.keepsOther)) {
      source_.include("isa/modifiers.h");
      value = define("u32", fmt::format("isa::insertField({}, {}, {{{}}}, {{16}})", value,
                                        half.keepsOther ? read(row, mask) : "0", half.shift));
    }
    assign(row, value, mask);
  }
  if (signature.writesFlag && operands.flag != kDiscardSlot) {
    const std::string flag =
        define("bool", fmt::format("{}.flag{}{}", result, mask.empty() ? "" : " & ", mask));
    forgetMasks(operands.flag, 1);
    masks_[operands.flag] = flags_[operands.flag] = flag;
  }
}

std::string BlockWriter::argument(const isa::Definition& function, unsigned index, LaneArgument from,
                                  const std::string& mask) {
  const isa::Parameter& parameter = function.signature.parameters[index];
  if (parameter.role == Role::Flag || parameter.role == Role::Vcc) return words({maskOf(from.slot)});
  if (parameter.role == Role::Lane) return words({"laneOf(i)"});
  if (parameter.role != Role::Source && parameter.role != Role::Old) return words({literal(from.slot)});
  if (from.slot == kZeroSlot) return words({"0"});

  std::vector<std::string> dwords(parameter.type.dwords());
  for (unsigned dword = 0; dword < dwords.size(); ++dword)
    dwords[dword] = read(from.dword(dword).slot, mask, mayFoldConstants(function));
  if (parameter.type.isHalf() && from.shift != 0) dwords[0] += fmt::format(" >> {}", from.shift);
  return words(dwords);
}

std::string BlockWriter::maskOf(Slot slot) {
  std::string& name = masks_[slot];
  if (name.empty()) name = define("bool", fmt::format("has({}, i)", define("Mask", maskAt(slot), false)));
  return name;
}

BlockWriter::Row& BlockWriter::use(Slot slot) {
  Row& row = rows_.try_emplace(slot, Row{.firstUse = loop_.size()}).first->second;
  row.lastUse = loop_.size();
  return row;
}

std::string BlockWriter::whole(Slot slot, const Row& row) {
  if (row.value.empty()) return rowToRead(slot);
  if (row.mask.empty()) return row.value;
  return fmt::format("choose({}, {}, {})", row.mask, row.value,
                     row.rest.empty() ? rowToRead(slot) : row.rest);
}

std::string BlockWriter::defineWhole(Slot slot, const Row& row) {
  if (row.value.empty() || (!row.mask.empty() && row.rest.empty())) readsEarlierValue(slot);
  return define("u32", whole(slot, row));
}

// What the lanes outside `mask` compute is never used, so a chain under one mask needs no blends.
std::string BlockWriter::read(Slot slot, const std::string& mask, bool mayFold) {
  Row& row = use(slot);
  if (row.uniform && !mayFold) return define("u32", fmt::format("hidden({})", row.value), false);
  if (row.value.empty() || (!row.mask.empty() && row.mask != mask)) {
    row.value = defineWhole(slot, row);
    row.mask.clear();
    if (row.lastWrite) row.lastWrite = loop_.size() - 1;
  } else if (row.unread) {
    row.value = define("u32", row.value);
    row.lastWrite = loop_.size() - 1;
  }
  row.unread = false;
  return row.value;
}

void BlockWriter::assign(Slot slot, std::string value, const std::string& mask) {
  Row& row = use(slot);
  if (!mask.empty() && mask != row.mask) row.rest = row.lastWrite ? defineWhole(slot, row) : "";
  row.value = std::move(value);
  row.mask = mask;
  row.uniform = row.unread = false;
  row.lastWrite = loop_.size();
  loop_.emplace_back();
}

void BlockWriter::assignLoad(Slot slot, std::string value, const std::string& mask) {
  assign(slot, std::move(value), mask);
  rows_[slot].unread = true;
}

void BlockWriter::needScalars(Slot first, unsigned count) {
  const auto pending = flags_.lower_bound(first + 1 - std::min<unsigned>(first + 1, waveSize_ / 32));
  if (count != 0 && pending != flags_.end() && pending->first < first + count) closeLoop();
}

void BlockWriter::forgetMasks(Slot first, unsigned count) {
  if (first + count > isa::kExec && first < isa::kExec + 2) fullExec_ = false;
  std::erase_if(masks_, [&](const auto& mask) {
    return mask.first < first + count && first < mask.first + waveSize_ / 32;
  });
}

void BlockWriter::useFloatMode(HostFloatMode mode, const LoweredInstruction& at) {
  if (std::exchange(mode_, mode) != mode) text_ += changeFloatMode(mode, at);
}

unsigned BlockWriter::mostValuesHeld() const {
  std::vector<int> changes(loop_.size() + 2);
  for (const auto& [slot, row] : rows_) {
    ++changes[row.firstUse];
    --changes[row.lastUse + 1];
  }
  int held = 0;
  int most = 0;
  for (const int change : changes) most = std::max(most, held += change);
  return most;
}

void BlockWriter::closeLoop() {
  for (const auto& [slot, row] : rows_) {
    if (row.lastWrite && isStored(slot))
      loop_[*row.lastWrite] += fmt::format("{} = {};\n", rowToWrite(slot), whole(slot, row));
  }
  std::string after;
  for (const auto& [slot, flag] : flags_) {
    text_ += fmt::format("Flags {}s;\n", flag);
    loop_.push_back(fmt::format("{0}s.set(i, {0});\n", flag));
    for (unsigned half = 0; half < waveSize_ / 32; ++half)
      after += fmt::format("s[{}] = {}s.half({});\n", slot + half, flag, half);
  }
  if (!loop_.empty()) {
    text_ += placeLoop(fmt::format("#pragma {}\nfor (Index i = 0; i < kOwnLanes; ++i) {{\n{}}}\n",
                                   loopPragma(mostValuesHeld()), fmt::join(loop_, ""))) +
             after;
  }
  loop_.clear();
  rows_.clear();
  masks_.clear();
  flags_.clear();
  loopNeedsMode_ = false;
  loopClosed();
}

}  // namespace gcnkit::emu
