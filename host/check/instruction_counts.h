#pragma once

#include <cstdint>

namespace gcnkit {

// What one instruction did in a launch, summed over all waves. docs/profile.md gives the rules.
struct InstructionCounts {
  std::uint64_t address = 0;  // in its code object
  std::uint64_t executions = 0;
  std::uint64_t activeLanes = 0;
  std::uint64_t ldsCycles = 0;
  std::uint64_t leastLdsCycles = 0;
  std::uint64_t segments = 0;
  std::uint64_t leastSegments = 0;
  std::uint64_t droppedLanes = 0;  // by a buffer's range check, in whole or in part
};

}  // namespace gcnkit
