#pragma once

#include "check/register_set.h"
#include "emu/lowering.h"

namespace gcnkit::emu::checks {

// A block of a proved kernel has no guards. Instead a step comes between each load that may bring marks and
// the first use of its result. If some did come, the wave goes on from there in guarded blocks.
class Handover {
 public:
  // Before each instruction of the block is lowered. `done` counts those before it.
  void before(Lowering& lowering, i64 done);
  // If the block ends without a branch, and goes on at this address.
  void beforeEnd(Lowering& lowering, u64 address, i64 done);

 private:
  check::RegisterSet loaded_;
};

}  // namespace gcnkit::emu::checks
