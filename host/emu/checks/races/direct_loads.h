#pragma once

#include <vector>

#include "emu/checks/counts.h"
#include "emu/checks/lds_access.h"

namespace gcnkit::emu::checks {

// A wave's own loads from memory straight into LDS, which its LDS instructions can overtake.
class DirectLoads {
 public:
  void clear() { pending_.clear(); }
  bool empty() const { return pending_.empty(); }
  void add(const isa::Instruction& instruction, const LdsPlaces& places, const Counts& counts);
  // Reports an access to what one of them has yet to fill.
  void check(const Wave& wave, const Transfer& transfer, const LdsPlaces& places);

 private:
  // Lane l fills `bytes` from start + l * bit_ceil(bytes) on.
  struct Load {
    const isa::Instruction* instruction;
    i64 number;
    u64 lanes;
    u32 start;
    u32 end;
    u8 bytes;

    bool fills(u32 address) const;
  };

  void forgetLanded(const Counts& counts);

  std::vector<Load> pending_;
};

}  // namespace gcnkit::emu::checks
