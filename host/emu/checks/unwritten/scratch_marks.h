#pragma once

#include <memory>

#include "emu/access/transfer.h"
#include "emu/checks/unwritten/marks.h"

namespace gcnkit::emu::checks {

// The marks of a wave's scratch, which like its registers is rows of one dword a lane.
class ScratchMarks {
 public:
  explicit ScratchMarks(u32 bytesOfLane)
      : count_(bytesOfLane / sizeof(u32)), rows_(std::make_unique_for_overwrite<Marks[]>(count_)) {}

  void start(u64 allLanes);
  // All that it takes for whole dwords at one offset, if they load no marks and store none.
  bool tryClean(const Transfer& transfer, const LaneAddresses& addresses, Extent extent) {
    const u32 address = addresses.base + extent.lowest;
    if (extent.lowest != extent.highest || (address | transfer.bytes) % sizeof(u32) != 0) return false;
    Marks* row = &rows_[address / sizeof(u32)];
    const Marks* end = row + transfer.bytes / 4;
#pragma clang loop unroll(disable)
    do {
      if ((row->lanes() & addresses.lanes) == 0) continue;
      if (transfer.direction != isa::Direction::Store) return false;
      row->clear(addresses.lanes);
    } while (++row != end);
    return true;
  }
  void access(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent);

 private:
  class Places;

  bool moveCleanPart(const Transfer& transfer, u32 address, u64 lanes);
  bool moveRows(Wave& wave, const Transfer& transfer, unsigned first, u64 lanes);

  unsigned count_;
  std::unique_ptr<Marks[]> rows_;
};

}  // namespace gcnkit::emu::checks
