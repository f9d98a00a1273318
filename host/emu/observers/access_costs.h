#pragma once

#include "emu/observer.h"

// What one access of a wave costs by the rules in docs/profile.md.
namespace gcnkit::emu {

struct Cost {
  u64 actual = 0;
  u64 least = 0;  // with the best addresses for the same data
};

// In cycles of the LDS banks. A read2 or write2 makes a pass for each `bytesAtOnce` of its event.
Cost ldsCycles(const Target& target, const MemoryEvent& event, unsigned bytesAtOnce);
// In aligned pieces of 64 bytes.
Cost memorySegments(const MemoryEvent& event);

}  // namespace gcnkit::emu
