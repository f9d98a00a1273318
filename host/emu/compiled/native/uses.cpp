#include "emu/compiled/native/uses.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/compiled/functions.h"

namespace gcnkit::emu::native {
namespace {

using isa::Role;

constexpr std::string_view kMemory = "emu/compiled/embedded/native_memory.inc";

std::vector<Slot> slots(std::initializer_list<int> numbers) { return {numbers.begin(), numbers.end()}; }

std::optional<Move> describeMove(const auto&) { return {}; }

std::optional<Move> describeMove(const op::GlobalAccess& access) {
  return Move{&access.transfer, kMemory,
              fmt::format("FromBase{{{}, {}, {}}}", access.offsets, access.base, access.immediate),
              slots({access.offsets, access.base, access.base + 1})};
}

std::optional<Move> describeMove(const op::WideAccess& access) {
  return Move{&access.transfer, kMemory,
              fmt::format("ByPointer{{{}, {}}}", access.addresses, access.immediate),
              slots({access.addresses, access.addresses + kRow})};
}

std::optional<Move> describeMove(const op::BufferAccess& access) {
  const BufferAddress& at = access.address;
  if (at.index != 0 || at.offset == 0 || at.formatted) return {};
  return Move{&access.transfer, "emu/compiled/embedded/native_buffers.inc",
              fmt::format("InBuffer<Generation{{{}}}>{{{}, {}, {}, {}, {}}}", static_cast<int>(at.generation),
                          at.offset, at.resource, at.scalarOffset.slot, access.transfer.bytes,
                          u64{static_cast<u32>(at.scalarOffset.constant)} + at.immediate),
              slots({at.offset, at.resource, at.resource + 1, at.resource + 2, at.resource + 3,
                     at.scalarOffset.slot})};
}

std::optional<Move> describeMove(const op::LdsAccess& access) {
  if (access.addedOfM0 != 0 || access.endsAtM0) return {};
  return Move{&access.transfer,
              "emu/compiled/embedded/native_lds.inc",
              fmt::format("InLds{{{}, {}}}", access.offsets, access.immediate),
              {access.offsets}};
}

void add(std::vector<Slot>& to, Slot first, unsigned count, unsigned step = 1) {
  for (unsigned index = 0; index < count; ++index) to.push_back(first + index * step);
}

Uses usesOf(const LaneOperands& operands, const isa::Signature& signature, unsigned maskDwords) {
  Uses uses{.mask = operands.mask};
  for (const LaneArgument* from = operands.arguments; const isa::Parameter& parameter : signature) {
    if (parameter.role == Role::Flag || parameter.role == Role::Vcc) add(uses.read, from->slot, maskDwords);
    if ((parameter.role == Role::Source || parameter.role == Role::Old) && from->slot != kZeroSlot) {
      for (unsigned dword = 0; dword < parameter.type.dwords(); ++dword)
        uses.read.push_back(from->dword(dword).slot);
    }
    ++from;
  }
  if (operands.half.keepsOther) uses.read.push_back(operands.result);
  add(uses.written, operands.result, signature.result.dwords(), kRow);
  if (signature.writesFlag) add(uses.written, operands.flag, maskDwords);
  return uses;
}

Uses usesOf(const ScalarOperands& operands, const isa::Signature& signature) {
  Uses uses;
  for (const Scalar* from = operands.arguments; const isa::Parameter& parameter : signature) {
    add(uses.read, parameter.role == Role::Flag ? isa::kScc : from->slot, parameter.type.bits == 64 ? 2 : 1);
    ++from;
  }
  add(uses.written, operands.result, signature.result.dwords());
  if (signature.writesExec) add(uses.written, isa::kExec, signature.result.dwords());
  if (signature.writesFlag) uses.written.push_back(isa::kScc);
  return uses;
}

bool readsOnlyItsOperands(const Operation& operation) {
  using namespace op;
  return isAnyOf<Advice, FormattedAccess, ScalarWrite, WavePlace, Clock, Fail, Lanes, ScalarAlu, Broadcast,
                 ImageAddress, ReadLane, WriteLane, Gather, Scatter, GlobalAccess, WideAccess, ScratchAccess,
                 LdsAccess, BufferAccess, ScalarLoad, WholeWave, Transpose, Unpack, MoveDoubles, Product,
                 Fence, Sleep, Signal, Barrier, SetMode, End, Goto, Branch>(operation);
}

std::vector<Slot> slotsNamedBy(Piece piece) {
  std::vector<Slot> named = rowsNamedBy(*piece.at->instruction);
  for (const isa::Operand& operand : piece.at->instruction->operands) {
    if (operand.kind == isa::OperandKind::Sgpr) add(named, operand.index, operand.count);
  }
  if (const auto* branch = std::get_if<op::Branch>(&piece.operation->what)) add(named, branch->tested, 2);
  return named;
}

}  // namespace

std::optional<Move> moveOf(const Operation& operation) {
  std::optional<Move> move = std::visit([](const auto& what) { return describeMove(what); }, operation.what);
  if (!move) return {};
  const Transfer& transfer = *move->transfer;
  if (transfer.direction == isa::Direction::Atomic ||
      transfer.mover != plainMover(transfer.direction, transfer.bytes))
    return {};
  return move;
}

bool Uses::writesExec() const {
  return std::ranges::any_of(written, [](Slot slot) { return slot == isa::kExec || slot == isa::kExec + 1; });
}

std::optional<Uses> usesOf(const Operation& operation, unsigned waveSize) {
  if (const isa::Definition* function = functionOf(operation)) {
    const auto* lanes = std::get_if<op::Lanes>(&operation.what);
    return lanes != nullptr ? usesOf(lanes->operands, function->signature, waveSize / 32)
                            : usesOf(std::get<op::ScalarAlu>(operation.what).operands, function->signature);
  }
  if (const auto* broadcast = std::get_if<op::Broadcast>(&operation.what))
    return Uses{{broadcast->value.slot}, {broadcast->row}};
  const std::optional<Move> move = moveOf(operation);
  if (!move) return {};
  Uses uses{move->addressSlots, {}, move->transfer->mask};
  add(move->stores() ? uses.read : uses.written, move->transfer->data, (move->transfer->bytes + 3) / 4, kRow);
  return uses;
}

std::vector<Slot> rowsNamedBy(const isa::Instruction& instruction) {
  std::vector<Slot> rows = instruction.second ? rowsNamedBy(*instruction.second) : std::vector<Slot>();
  for (const isa::Operand& operand : instruction.operands) {
    const Slot file = operand.kind == isa::OperandKind::Agpr ? kAgprRows : kVgprRows;
    if (operand.isVector()) add(rows, file + operand.index * kRow, operand.count, kRow);
  }
  return rows;
}

bool namesAllItReads(const Translation& translation) {
  return std::ranges::all_of(translation.blocks(), [](const TranslatedBlock& block) {
    return std::ranges::all_of(block.pieces(),
                               [](Piece piece) { return readsOnlyItsOperands(*piece.operation); });
  });
}

// A lane that reads what was written under the same EXEC gets nothing older.
std::set<Slot> slotsNeededBy(std::span<const Piece> pieces, unsigned waveSize) {
  std::set<Slot> needed;
  std::set<Slot> fresh;
  for (const Piece piece : pieces) {
    const std::optional<Uses> uses = usesOf(*piece.operation, waveSize);
    const bool followsExec = uses && uses->mask == isa::kExec;
    for (const Slot slot : uses ? uses->read : slotsNamedBy(piece)) {
      if (!fresh.contains(slot) || (isRow(slot) && !followsExec)) needed.insert(slot);
    }
    for (const Slot slot : uses ? uses->written : std::vector<Slot>()) {
      if (followsExec || !isRow(slot)) fresh.insert(slot);
    }
    if (!uses || uses->writesExec()) std::erase_if(fresh, isRow);
  }
  return needed;
}

std::vector<Slot> chunksSeenAtEntry(const Translation& translation) {
  if (!namesAllItReads(translation)) return {};
  std::set<Slot> chunks{isa::kExec / kChunkLanes * kChunkLanes,
                        isa::kScc / kChunkLanes * kChunkLanes};  // and M0, FLAT_SCRATCH
  for (const TranslatedBlock& block : translation.blocks()) {
    for (const Slot slot : slotsNeededBy(block.pieces(), translation.waveSize())) {
      if (slot < isa::kScalarRegisters) chunks.insert(slot / kChunkLanes * kChunkLanes);
      for (unsigned lane = 0; slot >= kVgprRows && lane < translation.waveSize(); lane += kChunkLanes)
        chunks.insert(slot + lane);
    }
  }
  return {chunks.begin(), chunks.end()};
}

}  // namespace gcnkit::emu::native
