#include "emu/lowering.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/operations.h"

namespace gcnkit::emu {

using isa::Operand;
using isa::OperandKind;

void finishPartialStep(Wave& wave, const Step* step) {
  const auto& operands = payloadOf<LaneOperands>(step);
  forGang(wave, [&](Wave& member) {
    if (member.partialLanes == member.allLanes) return;
    mergeRows(member, member.file + operands.result, member.file + kPartialRows, operands.resultRows,
              member.partialLanes);
  });
  step = stepAfter<LaneOperands>(step);
  [[clang::musttail]] return step->run(wave, step);
}

const Operand& Lowering::operand(unsigned index) const {
  if (index >= instruction.operands.size()) refuse("this form of it is not modelled");
  return instruction.operands[index];
}

void Lowering::refuse(std::string_view why) const {
  throw Refusal{"unsupported", fmt::format("cannot run `{}`: {}", instruction.text, why)};
}

const isa::Modifier* Lowering::modifier(std::string_view name) {
  const isa::Modifier* found = instruction.findModifier(name);
  if (found != nullptr) usedModifiers_ |= u64{1} << (found - instruction.modifiers.data());
  return found;
}

i64 Lowering::number(std::string_view name, i64 otherwise) {
  const isa::Modifier* found = modifier(name);
  return found != nullptr ? found->number() : otherwise;
}

u32 Lowering::bits(std::string_view name, u32 otherwise) {
  const isa::Modifier* found = modifier(name);
  if (found == nullptr) return otherwise;
  u32 result = 0;
  for (unsigned position = 0; const unsigned bit : found->list()) result |= bit << position++;
  return result;
}

void Lowering::ignore(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) modifier(name);
}

void Lowering::refuseOtherModifiers() const {
  const unsigned unused = __builtin_ctzll(~usedModifiers_);
  if (unused < instruction.modifiers.size()) {
    refuse(fmt::format("its modifier {} is not modelled", instruction.modifiers[unused].name));
  }
}

Slot Lowering::vectorSlot(const Operand& operand) const {
  if (!operand.isVector()) refuse("a vector register was expected");
  const bool agpr = operand.kind == OperandKind::Agpr;
  const unsigned allocated = agpr ? setting.descriptor.agprs : setting.descriptor.vgprs;
  if (operand.index + operand.count > allocated) {
    throw Refusal{"registers", fmt::format("{}{} is past the {} {} that the kernel's descriptor allocates",
                                           agpr ? 'a' : 'v', operand.index + operand.count - 1, allocated,
                                           agpr ? "AGPRs" : "VGPRs")};
  }
  const Slot slot = (agpr ? kAgprRows : kVgprRows) + operand.index * kRow;
  return slot == redirectFrom_ ? redirectTo_ : slot;
}

void Lowering::redirect(const Operand& operand, Slot saved) {
  redirectFrom_ = vectorSlot(operand);
  redirectTo_ = saved;
  nextRow_ = saved + kRow;
}

Slot Lowering::scalarDestination(const Operand& operand) const {
  if (operand.kind == OperandKind::Null) return kDiscardSlot;
  if (operand.kind != OperandKind::Sgpr || operand.index == isa::kScc)
    refuse("a scalar register was expected");
  return operand.index;
}

Scalar Lowering::scalarSource(const Operand& operand, isa::ValueType type) {
  if (operand.isConstant()) return {.constant = operand.constantBits(type)};
  if (operand.kind == OperandKind::Sgpr) return {.slot = operand.index};
  if (operand.kind == OperandKind::Symbol) return symbolSource(operand, type);
  if (operand.isVector()) refuse("a scalar operand was expected");
  return {};
}

Scalar Lowering::symbolSource(const Operand& operand, isa::ValueType type) {
  const std::string_view symbol = operand.symbol;
  if (symbol == "src_vccz" || symbol == "src_execz") {
    const Slot mask = symbol == "src_vccz" ? isa::kVcc : isa::kExec;
    const Slot result = temporaryScalars(2);
    emitScalar<isa::hasNoLanes>(*this, result, {.slot = mask}, {.slot = kAllLanesSlot});
    return {.slot = result};
  }
  const bool shared = symbol.starts_with("src_shared_");
  if (!shared && !symbol.starts_with("src_private_")) refuse(fmt::format("{} is not modelled", symbol));
  const u64 address =
      u64{shared ? kSharedAperture : kPrivateAperture} << 32 | (symbol.ends_with("limit") ? ~0U : 0);
  return {.constant = type.bits == 64 ? address : static_cast<u32>(address)};
}

Slot Lowering::maskSource(const Operand& operand) {
  if (operand.kind == OperandKind::Sgpr) return operand.index;
  const Scalar mask = scalarSource(operand, kBits64);
  const Slot slot = temporaryScalars(2);
  emitScalar<isa::copyScalarPair>(*this, slot, mask);
  return slot;
}

LaneArgument Lowering::broadcast(Scalar value) {
  const Slot row = temporaryRows(1);
  if (setting.recording != nullptr) {
    setting.recording->operations.push_back({op::Broadcast{row, value}});
  } else {
    pending_.push_back({row, value});
  }
  return {row, 0};
}

void Lowering::emitBroadcasts() {
  for (const auto& [row, value] : std::exchange(pending_, {})) {
    appendAction([row, slot = value.slot, constant = static_cast<u32>(value.constant)](Wave& wave) {
      storeChunk(wave.file + row, wave.file[slot] | constant);
    });
  }
}

LaneArgument Lowering::laneSource(const Operand& operand, isa::ValueType type) {
  if (operand.isVector()) return {vectorSlot(operand)};
  const Scalar value = scalarSource(operand, type);
  LaneArgument result = broadcast(value);
  if (operand.kind == OperandKind::Sgpr) {
    for (unsigned dword = 1; dword < type.dwords(); ++dword)
      broadcast({.slot = static_cast<Slot>(value.slot + dword)});
  } else if (type.bits == 64) {
    broadcast({.constant = value.constant >> 32});
  } else {
    result.gap = 0;  // every element gets the constant
  }
  return result;
}

Slot Lowering::wholeRows(LaneArgument value, unsigned dwords) {
  if (!value.uniform() && (dwords == 1 || value.gap == 1)) return value.slot;
  const Slot rows = temporaryRows(dwords);
  emitCopy(rows, value, dwords, kAllLanesSlot);
  return rows;
}

void Lowering::emitCopy(Slot to, LaneArgument from, unsigned dwords, Slot mask) {
  for (unsigned dword = 0; dword < dwords; ++dword)
    emitLanes<isa::copy>(to + dword * kRow, mask, {from.dword(dword)});
}

Slot Lowering::temporaryRows(unsigned count) {
  if (nextRow_ + count * kRow > kPartialRows)
    refuse("it needs more temporary registers than the emulator has");
  return std::exchange(nextRow_, nextRow_ + count * kRow);
}

Slot Lowering::temporaryScalars(unsigned count) {
  if (nextScalar_ + count > kTemporaryRows) refuse("it needs more temporary registers than the emulator has");
  return std::exchange(nextScalar_, nextScalar_ + count);
}

const Link* Lowering::link(u64 address) {
  const auto kept = std::shared_ptr<Link>(new Link{address, &instruction});
  block_.kept.push_back(kept);
  if (setting.recording != nullptr) setting.recording->links.push_back(address);
  return kept.get();
}

void Lowering::appendBytes(const void* step, std::size_t size) {
  const std::size_t end = block_.steps.size();
  block_.steps.resize(end + size / sizeof(Step));
  std::memcpy(&block_.steps[end], step, size);
  if (Recording* recording = setting.recording) {
    recording->operations.push_back({std::exchange(recording->next, {}).what, end});
    block_.steps.push_back({[](Wave&, const Step*) {}});
  }
}

void Lowering::append(Handler handler, const LaneOperands& operands, HostFloatMode mode) {
  if (setting.recording != nullptr) {
    describe(*this, op::Lanes{handler, operands, mode});
    return appendStep(handler, operands);
  }
  if (appendHot(handler, operands, mode)) return;
  emitBroadcasts();
  useHostMode(mode);
  appendStep(handler, operands);
}

void Lowering::appendLanes(Handler handler, unsigned rows, Slot result, Slot mask,
                           std::initializer_list<LaneArgument> arguments) {
  LaneOperands operands{.result = result, .mask = mask, .resultRows = static_cast<u16>(rows)};
  std::copy(arguments.begin(), arguments.end(), operands.arguments);
  append(handler, operands);
}

}  // namespace gcnkit::emu
