#pragma once

#include <optional>
#include <utility>

#include "emu/access/transfer.h"
#include "emu/checks/unwritten/marks.h"

// Marks travel with the data, between registers and LDS or scratch.
namespace gcnkit::emu::checks {

// The marks of the data of one access, laid out as it is in registers.
struct MarkRows {
  alignas(64) u32 bits[4 * kRow];

  u32* row(unsigned dword) { return bits + dword * kRow; }
  // The first dword with a mark in the access's bytes, and its marked lanes, which are none if there is none.
  std::pair<unsigned, u64> firstMarked(const Wave& wave, unsigned bytes, u64 lanes) const;
};

// If a store's or an atomic's data has marks, fills the rows and returns its first register.
std::optional<unsigned> marksOfData(Wave& wave, const Transfer& transfer, u64 lanes, MarkRows& rows);
// Gives marks to the registers that a load or an atomic returns its value in.
void markResult(Wave& wave, const Transfer& transfer, u64 lanes, MarkRows& rows, const Origin& origin);

// The marks in memory at the places of one access.
class MarkedPlaces {
 public:
  // Null if there are none. The rows are then not filled.
  virtual std::optional<Origin> load(MarkRows& rows) = 0;
  // Null rows clear them.
  virtual void store(const MarkRows* rows, const Origin& origin) = 0;

 protected:
  ~MarkedPlaces() = default;
};

void transferMarks(Wave& wave, const Transfer& transfer, u64 lanes, MarkedPlaces& places);

}  // namespace gcnkit::emu::checks
