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
  void access(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses, Extent extent);

 private:
  class Places;

  bool moveRows(Wave& wave, const Transfer& transfer, unsigned first, u64 lanes);

  unsigned count_;
  std::unique_ptr<Marks[]> rows_;
};

}  // namespace gcnkit::emu::checks
