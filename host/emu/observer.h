#pragma once

#include "emu/access/transfer.h"

namespace gcnkit::emu {

enum class Region : u8 { Global, Lds, Scratch };

// An access whose addresses are known to be good. One instruction may make several, or none.
struct MemoryEvent {
  const isa::Instruction& instruction;
  Region region;
  isa::Direction direction;
  unsigned bytes;           // of each lane
  LaneAddresses addresses;  // from the start of LDS, or of a work-item's scratch. A scalar access has lane 0
  const u32* data;          // the rows that a store or an atomic sends

  u64 address(unsigned lane) const {
    const u64 sum = addresses.base + addresses.offsets[lane];
    return region == Region::Global ? sum : static_cast<u32>(sum);
  }
};

// Follows a launch. Each workgroup calls from its own host thread.
class Observer {
 public:
  virtual ~Observer() = default;

  // Just before the data moves.
  virtual void onAccess(const Wave& /*wave*/, const MemoryEvent& /*event*/) {}

  // The other two are called only if this is true, and instructions then run one at a time.
  virtual bool followsInstructions() const { return false; }
  virtual void beforeInstruction(const Wave& /*wave*/, const isa::Instruction& /*instruction*/) {}
  // Not for an instruction that ends a block, such as a branch or a barrier.
  virtual void afterInstruction(const Wave& /*wave*/, const isa::Instruction& /*instruction*/) {}
};

}  // namespace gcnkit::emu
