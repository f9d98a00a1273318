#include "emu/checks/unwritten/transfers.h"

#include <algorithm>

#include "emu/access/transpose.h"
#include "emu/checks/state.h"

namespace gcnkit::emu::checks {
namespace {

using isa::Direction;

unsigned dwordsOf(unsigned bytes) { return (bytes + 3) / 4; }

// A narrow load's marks are extended as its value is.
void extendSigns(const Transfer& transfer, MarkRows& rows) {
  if (transfer.bytes >= sizeof(u32) || transfer.mover != plainMover(Direction::Load, transfer.bytes, true))
    return;
  const unsigned shift = 32 - 8 * transfer.bytes;
  for (unsigned lane = 0; lane < kMaxLanes; ++lane)
    rows.bits[lane] = static_cast<i32>(rows.bits[lane] << shift) >> shift;
}

// For a load that passes through temporary rows.
void markIndirectResult(Wave& wave, const Transfer& transfer, u64 lanes, MarkRows& rows,
                        const Origin& origin) {
  const std::optional<isa::MemoryAccess> access = isa::findMemoryAccess(*transfer.instruction);
  if (!access || access->result == nullptr || access->components != 0) return;
  RegisterMarks& marks = wave.checks->registers;
  const isa::Operand& result = *access->result;
  const unsigned first =
      (result.kind == isa::OperandKind::Agpr ? isa::kFirstAgpr : isa::kFirstVgpr) + result.index;
  MarkRows placed;
  if (access->form == isa::Form::Transposed) {
    transposerFor(*access, wave.size)(placed.bits, rows.bits);
  } else {
    const unsigned shift = access->half == isa::Half::High ? 16 : 0;
    const u32 loaded = access->half == isa::Half::Whole ? ~0U : 0xffff;
    marks.row(first).expand(placed.bits);
    for (unsigned lane = 0; lane < kMaxLanes; ++lane)
      placed.bits[lane] |= (rows.bits[lane] & loaded) << shift;
  }
  for (unsigned dword = 0; dword < (access->form == isa::Form::Transposed ? result.count : 1U); ++dword)
    marks.changeRow(first + dword, [&](Marks& row) { row.assign(lanes, placed.row(dword), origin); });
}

}  // namespace

std::pair<unsigned, u64> MarkRows::firstMarked(const Wave& wave, unsigned bytes, u64 lanes) const {
  const u32 used = bytes < sizeof(u32) ? (1U << 8 * bytes) - 1 : ~0U;
  for (unsigned dword = 0; dword < dwordsOf(bytes); ++dword) {
    const u64 marked =
        lanes & lanesWhere(wave, bits + dword * kRow, [=](Chunk each) { return (each & used) != 0; });
    if (marked != 0) return {dword, marked};
  }
  return {0, 0};
}

std::optional<unsigned> marksOfData(Wave& wave, const Transfer& transfer, u64 lanes, MarkRows& rows) {
  const Site* site = wave.checks->marked;
  if (site == nullptr) return std::nullopt;
  const isa::Access* data = site->facts.effects.read(isa::Purpose::Data);
  // The only data that is in temporary rows and comes straight from a register is a high half.
  const bool direct = transfer.data >= kVgprRows;
  const std::optional<isa::MemoryAccess>& access = site->facts.effects.memory;
  if (!access || data == nullptr || data->isScalar() || (!direct && access->components != 0))
    return std::nullopt;
  const unsigned first = direct ? vectorRegisterAt(transfer.data) : data->first;
  for (unsigned dword = 0; dword < dwordsOf(transfer.bytes); ++dword)
    wave.checks->registers.row(first + dword).expand(rows.row(dword));
  for (unsigned lane = 0; !direct && lane < kMaxLanes; ++lane) rows.bits[lane] >>= 16;
  if (rows.firstMarked(wave, transfer.bytes, lanes).second == 0) return std::nullopt;
  return first;
}

void markResult(Wave& wave, const Transfer& transfer, u64 lanes, MarkRows& rows, const Origin& origin) {
  const Slot result = transfer.direction == Direction::Load ? transfer.data : transfer.returned;
  if (result == 0) return;
  wave.checks->needGuards(wave);
  extendSigns(transfer, rows);
  if (result < kVgprRows) return markIndirectResult(wave, transfer, lanes, rows, origin);
  for (unsigned dword = 0; dword < dwordsOf(transfer.bytes); ++dword) {
    wave.checks->registers.changeRow(vectorRegisterAt(result) + dword,
                                     [&](Marks& row) { row.assign(lanes, rows.row(dword), origin); });
  }
}

void transferMarks(Wave& wave, const Transfer& transfer, u64 lanes, MarkedPlaces& places) {
  const isa::Instruction& instruction = *transfer.instruction;
  MarkRows old;
  const std::optional<Origin> loaded =
      transfer.direction == Direction::Store ? std::nullopt : places.load(old);
  if (transfer.direction != Direction::Load) {
    MarkRows data;
    const bool replaces = transfer.direction == Direction::Store ||
                          transfer.mover == atomicMover(isa::AtomicOperation::Swap, transfer.bytes);
    if (const std::optional<unsigned> first = marksOfData(wave, transfer, lanes, data)) {
      const unsigned marked = *first + data.firstMarked(wave, transfer.bytes, lanes).first;
      for (unsigned slot = 0; loaded && !replaces && slot < dwordsOf(transfer.bytes) * kRow; ++slot)
        data.bits[slot] |= old.bits[slot];
      places.store(&data, wave.checks->registers.originOf(marked).readBy(instruction));
    } else if (replaces) {
      places.store(nullptr, {});
    }
  }
  if (loaded) markResult(wave, transfer, lanes, old, loaded->readBy(instruction));
}

}  // namespace gcnkit::emu::checks
