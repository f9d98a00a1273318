#pragma once

#include <array>
#include <bitset>
#include <memory>

#include "emu/checks/unwritten/marks.h"
#include "isa/effects.h"
#include "object/kernel.h"

namespace gcnkit::emu::checks {

// A unit is a scalar register, or one half of a vector register. Registers are numbered as in isa/effects.h.
inline constexpr unsigned kFirstVectorUnit = 192;
inline constexpr unsigned kAlwaysMarkedUnit = kFirstVectorUnit - 1;
inline constexpr unsigned kUnits = kFirstVectorUnit + 2 * (isa::kRegisters - isa::kFirstVgpr);
using UnitSet = std::array<u64, kUnits / 64>;

// Of a vector register, the low half. SCC takes a free number, which puts it in one word with VCC and EXEC.
constexpr unsigned unitOf(unsigned index) {
  if (index >= isa::kFirstVgpr) return kFirstVectorUnit + 2 * (index - isa::kFirstVgpr);
  return index == isa::kScc ? isa::kM0 + 1 : index;
}
constexpr void addUnits(UnitSet& set, unsigned index) {
  set[unitOf(index) / 64] |= u64{index < isa::kFirstVgpr ? kLowHalf : kBothHalves} << unitOf(index) % 64;
}
constexpr unsigned vectorRegisterOf(unsigned unit) { return isa::kFirstVgpr + (unit - kFirstVectorUnit) / 2; }

constexpr Slot slotOf(unsigned index) {
  return index < isa::kFirstVgpr ? index : kVgprRows + (index - isa::kFirstVgpr) * kRow;
}
constexpr unsigned vectorRegisterAt(Slot rows) { return isa::kFirstVgpr + (rows - kVgprRows) / kRow; }

// The marks of a wave's registers. Clearing a unit's bit in `marked` is all that it takes to clear its marks.
class RegisterMarks {
 public:
  explicit RegisterMarks(const KernelDescriptor& descriptor);

  // The units that setEntryState() has left as junk.
  static UnitSet unsetAtEntry(const Wave& wave, const KernelDescriptor& descriptor);
  static constexpr UnitSet noneUnset() {
    UnitSet unset{};
    unset[kAlwaysMarkedUnit / 64] = u64{1} << kAlwaysMarkedUnit % 64;
    return unset;
  }
  void start(const UnitSet& unset, u64 allLanes) {
    marked = unset;
    recorded_.reset();
    allLanes_ = allLanes;
    focus_ = 0;
  }

  UnitSet marked;

  bool exists(unsigned index) const { return index < isa::kFirstVgpr + rowCount_; }
  // Which halves of a vector register have marks; for a scalar one, kLowHalf if it has any.
  unsigned markedHalves(unsigned index) const {
    const unsigned unit = unitOf(index);
    return marked[unit / 64] >> unit % 64 & (index < isa::kFirstVgpr ? kLowHalf : kBothHalves);
  }
  Origin originOf(unsigned index) const;

  u32 scalar(unsigned index) const {
    if (markedHalves(index) == 0) return 0;
    return recorded_[index] ? scalars_[index] : index == isa::kScc ? 1 : ~0U;
  }
  // Of a lane mask in one or two registers.
  u64 mask(unsigned index, unsigned count) const {
    return scalar(index) | (count > 1 ? u64{scalar(index + 1)} << 32 : 0);
  }
  void setScalar(unsigned index, u32 bits, const Origin& origin);

  const Marks& row(unsigned index) { return currentRow(index); }
  // Calls change(Marks&).
  template <class Change>
  void changeRow(unsigned index, Change change) {
    Marks& marks = currentRow(index);
    change(marks);
    record(marked, index, marks, ~u64{0});
    record(markedInFocus_, index, marks, focus_);
  }

  // Lanes that sit out a branch keep their marks all through it. So that these need not be looked at again
  // and again, a second set leaves out registers known to be clean in the lanes that have been active lately.
  void focusOn(u64 exec) {
    whole_ = exec == allLanes_;
    if (whole_ || ((exec & ~focus_) == 0 && focus_ != 0)) return;
    focus_ = (focus_ | exec) == allLanes_ ? exec : focus_ | exec;
    markedInFocus_.fill(~u64{0});
  }
  u64 markedInFocus(unsigned word) const { return marked[word] & (whole_ ? ~u64{0} : markedInFocus_[word]); }
  const Marks& review(unsigned index) {
    const Marks& marks = currentRow(index);
    record(markedInFocus_, index, marks, focus_);
    return marks;
  }

 private:
  static void record(UnitSet& set, unsigned index, const Marks& marks, u64 lanes) {
    const unsigned unit = unitOf(index);
    const u64 halves = ((marks.lanes(kLowHalf) & lanes) != 0 ? kLowHalf : 0) |
                       ((marks.lanes(kHighHalf) & lanes) != 0 ? kHighHalf : 0);
    set[unit / 64] = (set[unit / 64] & ~(u64{kBothHalves} << unit % 64)) | halves << unit % 64;
  }

  Marks& currentRow(unsigned index) {
    Marks& marks = rows_[index - isa::kFirstVgpr];
    if (!recorded_[index]) {
      recorded_[index] = true;
      marks.reset(allLanes_, {.where = index});
    }
    marks.clear(~u64{0}, ~markedHalves(index));
    return marks;
  }

  // A marked register that is not recorded is as the wave started: all junk.
  std::bitset<isa::kRegisters> recorded_;
  u64 allLanes_ = 0;
  u64 focus_ = 0;
  bool whole_ = false;  // all lanes are active, which needs no focus
  UnitSet markedInFocus_{};
  unsigned rowCount_;
  std::unique_ptr<Marks[]> rows_;
  u32 scalars_[isa::kScalarRegisters];
  Origin scalarOrigins_[isa::kScalarRegisters];
};

}  // namespace gcnkit::emu::checks
