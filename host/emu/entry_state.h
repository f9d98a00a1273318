#pragma once

#include <array>
#include <vector>

#include "emu/entry_layout.h"
#include "emu/wave.h"
#include "object/kernel.h"

namespace gcnkit::emu {

class Dispatch;

u32 entryModeOf(const KernelDescriptor& descriptor);
EntryLayout entryLayoutOf(const Dispatch& dispatch);

// Gives a wave the registers that its kernel's descriptor asks for. Its group, index, LDS and scratch are
// set.
void setEntryState(Wave& wave);

// Some chunks of a wave's entry state. They start the same wave of a later group more quickly, in the same
// Wave.
class EntryImage {
 public:
  void take(const Wave& wave, std::span<const Slot> chunks);
  // False, with nothing done, unless it was taken of such a wave and of these chunks.
  bool restore(Wave& wave, unsigned index, std::span<const Slot> chunks) const;

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  std::span<const Slot> chunks_;
  std::vector<Line> values_;
  std::array<u32, 3> groupSize_{};
  unsigned index_ = 0;
};

}  // namespace gcnkit::emu
