#include "emu/checks/unwritten/scratch_marks.h"

#include <algorithm>

#include "emu/checks/state.h"
#include "emu/checks/unwritten/transfers.h"

namespace gcnkit::emu::checks {

using isa::Direction;

// Any access, a lane at a time.
class ScratchMarks::Places final : public MarkedPlaces {
 public:
  Places(ScratchMarks& scratch, const LaneAddresses& addresses, unsigned bytes)
      : scratch_(scratch), addresses_(addresses), bytes_(bytes) {}

  std::optional<Origin> load(MarkRows& rows) override {
    std::optional<Origin> origin;
    std::fill_n(rows.bits, (bytes_ + 3) / 4 * kRow, 0);
    forEachPiece([&](Marks& row, const Piece& piece) {
      const u32 bits = row.ofLane(piece.lane) >> piece.inMemory & piece.mask;
      rows.bits[piece.slot] |= bits << piece.inData;
      if (bits != 0 && !origin) origin = row.origin();
    });
    return origin;
  }

  void store(const MarkRows* rows, const Origin& origin) override {
    forEachPiece([&](Marks& row, const Piece& piece) {
      const u32 bits = rows == nullptr ? 0 : rows->bits[piece.slot] >> piece.inData & piece.mask;
      const u32 kept = row.ofLane(piece.lane) & ~(piece.mask << piece.inMemory);
      row.assignLane(piece.lane, kept | bits << piece.inMemory, bits != 0 ? origin : row.origin());
    });
  }

 private:
  // Bytes that share a dword both in memory and in the data.
  struct Piece {
    unsigned lane;
    unsigned slot;  // in the data's rows
    unsigned inMemory;
    unsigned inData;
    u32 mask;
  };

  template <class Visit>
  void forEachPiece(Visit visit) const {
    forEachLane(addresses_.lanes, [&](unsigned lane) {
      const u32 start = addresses_.base + addresses_.offsets[lane];
      for (unsigned done = 0; done < bytes_;) {
        const u32 address = start + done;
        const unsigned bytes = std::min({bytes_ - done, 4 - done % 4, 4 - address % 4});
        visit(scratch_.rows_[std::min(address / 4, scratch_.count_ - 1)],
              {lane, done / 4 * kRow + lane, address % 4 * 8, done % 4 * 8, ~0U >> (32 - 8 * bytes)});
        done += bytes;
      }
    });
  }

  ScratchMarks& scratch_;
  LaneAddresses addresses_;
  unsigned bytes_;
};

void ScratchMarks::start(u64 allLanes) {
  for (u32 row = 0; row < count_; ++row)
    rows_[row].reset(allLanes, {.where = 4 * row, .kind = Origin::Kind::Scratch});
}

// Spills move whole registers, and need no loop over the lanes.
bool ScratchMarks::moveRows(Wave& wave, const Transfer& transfer, unsigned first, u64 lanes) {
  if (transfer.direction == Direction::Atomic || transfer.data < kVgprRows) return false;
  RegisterMarks& registers = wave.checks->registers;
  unsigned index = vectorRegisterAt(transfer.data);
  for (unsigned row = first; row < first + transfer.bytes / 4; ++row, ++index) {
    if (transfer.direction == Direction::Load) {
      wave.checks->needGuards(wave).changeRow(
          index, [&](Marks& to) { to.copy(lanes, rows_[row], *transfer.instruction); });
    } else if (wave.checks->marked == nullptr) {
      rows_[row].clear(lanes);
    } else {
      rows_[row].copy(lanes, registers.row(index), *transfer.instruction);
    }
  }
  return true;
}

// A byte or a half at one offset, if it loads no marks and stores none.
bool ScratchMarks::moveCleanPart(const Transfer& transfer, u32 address, u64 lanes) {
  Marks& row = rows_[address / 4];
  const u32 part = ((1U << 8 * transfer.bytes) - 1) << address % 4 * 8;
  if (!row.hasAny(lanes, part)) return true;
  if (transfer.direction != Direction::Store) return false;
  row.clearBits(lanes, part);
  return true;
}

void ScratchMarks::access(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses,
                          Extent extent) {
  const u32 lowest = addresses.base + extent.lowest;
  if (wave.checks->marked == nullptr && extent.lowest == extent.highest && transfer.bytes < sizeof(u32) &&
      (lowest & (transfer.bytes - 1)) == 0 && moveCleanPart(transfer, lowest, addresses.lanes)) {
    return;
  }
  const unsigned first = lowest / 4;
  const unsigned end = std::min((lowest + (extent.highest - extent.lowest) + transfer.bytes + 3) / 4, count_);
  if (wave.checks->marked == nullptr && std::none_of(&rows_[first], &rows_[end], [&](const Marks& row) {
        return (row.lanes() & addresses.lanes) != 0;
      })) {
    return;
  }
  if (!wave.checks->guarded && transfer.direction == Direction::Load &&
      wave.checks->proof->harmlessDwords(*transfer.instruction) != 0)
    return;
  if (extent.lowest == extent.highest && (lowest | transfer.bytes) % 4 == 0 &&
      moveRows(wave, transfer, first, addresses.lanes)) {
    return;
  }
  Places places(*this, addresses, transfer.bytes);
  transferMarks(wave, transfer, addresses.lanes, places);
}

}  // namespace gcnkit::emu::checks
