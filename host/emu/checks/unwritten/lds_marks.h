#pragma once

#include <vector>

#include "emu/checks/lds_access.h"
#include "emu/checks/unwritten/marks.h"

namespace gcnkit::emu::checks {

// The marks of a workgroup's LDS. It starts as junk of a known pattern, so mostly the data itself shows which
// halves of dwords are unwritten. A zone gets a byte of marks for each of its bytes only where that would
// mislead: junk is stored there, or one of its values, or single bytes.
class LdsMarks {
 public:
  explicit LdsMarks(u32 bytes) : size_(bytes), zones_(bytes) {}

  // If LDS is not watched, it has only the marks that are stored.
  void start(bool watched);
  bool mayHaveMarks() const { return marked_ != 0; }
  bool mayHaveMarks(const LdsPlaces& places) const { return (marked_ & zones_.of(places)) != 0; }
  // For any access, before its data moves.
  void moveMarks(Wave& wave, const Transfer& transfer, const LdsPlaces& places);
  // The quick way, which also moves the data, for an instruction whose registers have no marks.
  template <unsigned kSize>
  void move(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent);

 private:
  class Places;

  void moveWithMarks(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent);
  template <unsigned kSize>
  void load(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent);
  void review(const Wave& wave, u64 zones);
  void spellOut(const Wave& wave, u64 zones);
  bool hasMarks(u32 first, u32 end) const;

  u32 size_;
  Zones zones_;
  // A bit for each zone.
  u64 marked_ = 0;  // it may have marks
  u64 spelt_ = 0;   // out, in `bits_`
  u64 stored_ = 0;  // to, since its `bits_` were last searched for marks
  u64 accesses_ = 0;
  u64 nextReview_ = 0;
  std::vector<u8> bits_;
  std::vector<Origin> origins_;  // of the marks that were stored, for each dword; empty until some are
};

}  // namespace gcnkit::emu::checks
