#pragma once

#include <optional>
#include <vector>

#include "isa/types.h"

namespace gcnkit::emu::checks {

// Something that has 32 bits, one for each lane of half a wave64: "this register has no mark", say.
using Property = u32;

// A dword of scalar data, which may be a lane mask. It has two properties.
struct Cell {
  Property clean;

  constexpr Property ones() const { return clean + 1; }  // its own value
  auto operator<=>(const Cell&) const = default;
};

// What is sure on every path to a place in the code: for each cell that holds a lane mask, the properties
// that hold wherever that mask has a bit set. A write under EXEC thus stays known to the masks that are made
// from EXEC, and comes back when EXEC is restored from them.
class CleanLanes {
 public:
  class Known {
   public:
    bool operator[](Property property) const { return (words_[property / 64] >> property % 64 & 1) != 0; }
    void set(Property property, bool holds) {
      u64& word = words_[property / 64];
      word = (word & ~(u64{1} << property % 64)) | u64{holds} << property % 64;
    }

   private:
    friend class CleanLanes;
    void meet(const Known& other);
    u64 unnumbered() const { return -u64{(*this)[kNever]}; }
    std::vector<u64> words_;
  };

  // It holds in no lane, so only of a mask that is zero. Cells start after it.
  static constexpr Property kNever = 0;
  enum class Logic : u8 { And, Or, Xor, AndNot, OrNot };
  // Cells that follow one another, for each lane of a register.
  static constexpr unsigned kLaneProperties = 128;

  // New properties hold only of masks that are zero, as all do.
  void grow(Property properties);
  std::size_t words() const { return everywhere_.words_.size() * (masks_.size() + 1); }

  const Known& everywhere() const { return everywhere_; }
  // It lasts until the next change. The cell counts as a mask from now on.
  const Known& within(Cell mask);
  // Calls change(Known&) for each mask, and for all lanes.
  template <class Change>
  void update(Change change) {
    change(everywhere_);
    for (Mask& mask : masks_) {
      if (!mask.known[kNever]) change(mask.known);
      if (mask.added) change(*mask.added);
    }
  }

  void setUnknown(Cell to, bool clean);
  void setConstant(Cell to, u32 value);
  void copy(Cell to, Cell from);
  void combine(Cell to, Logic logic, Cell a, Cell b);
  // These two leave the cell's marks as they are.
  void setSubset(Cell to, Cell of);
  void assumeZero(Cell cell);
  bool isZero(Cell cell);

  // For all the cells of one register's lanes. The first is a multiple of kLaneProperties.
  void forgetLanes(Cell first);
  void copyLanes(Cell to, Cell from);

  void settle();
  // Takes in another path, and returns whether that changed anything. Both must be settled.
  bool join(const CleanLanes& other);

 private:
  struct Mask {
    Cell cell;
    Known known;
    // A loop adds the lanes that leave it to a mask, and may write their last values only after that. So for
    // a while those lanes keep their own facts.
    std::optional<Known> added{};

    void settle();
  };

  const Known* find(Cell cell);
  Known knownWithin(Cell cell);
  Known everything() const;
  Mask& setMask(Cell cell, Known known);
  void dropMasks(Cell first, Property properties);

  Known everywhere_;
  std::vector<Mask> masks_;  // in order
};

}  // namespace gcnkit::emu::checks
