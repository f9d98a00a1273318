#pragma once

#include <vector>

#include "emu/access/transfer.h"

namespace gcnkit::emu {
class Dispatch;
}

namespace gcnkit::emu::checks {

// The only junk in global memory: arguments that the host did not pass, and what a widened scalar load reads
// past the end of its allocation.
class ArgumentMarks {
 public:
  explicit ArgumentMarks(const Dispatch& dispatch);

  // Whether an argument that the metadata lists is missing. Padding is only ever read by scalar loads.
  bool lacksArguments() const { return lacksArguments_; }
  // A quick test, of an address in that allocation.
  bool mayHaveMarks(u64 address, unsigned bytes, const AccessSite& allocation) const {
    return address + bytes > allocation.first + (allocation.first == address_ ? passed_ : allocation.size);
  }
  void loadScalars(Wave& wave, const isa::Instruction& instruction, Slot result, u64 address, unsigned bytes,
                   const AccessSite& allocation) const;
  void loadVectors(Wave& wave, const Transfer& transfer, const LaneAddresses& addresses) const;

 private:
  u64 address_;
  u64 passed_;
  std::vector<u8> bits_;  // of each byte of the arguments
  bool lacksArguments_ = false;
};

}  // namespace gcnkit::emu::checks
