#pragma once

#include <cstdint>
#include <string_view>

#include "object/kernel.h"
#include "target/target.h"

namespace gcnkit {

// How much of a kernel a card keeps resident at once. A unit is a compute unit, or on RDNA a workgroup
// processor (two of them) unless the kernel was built with -mcumode.
struct Occupancy {
  unsigned wavesPerSimd = 0;  // what clang prints as Occupancy; 0 if a workgroup's LDS does not fit
  unsigned mostWavesPerSimd = 0;
  std::string_view limit;  // "VGPRs", "SGPRs", "LDS" or "workgroup size"; empty at the most
  unsigned groupsPerUnit = 0;
  unsigned units = 0;  // of the largest card with this target
};

// `groupSize` is in work-items, and not 0.
Occupancy occupancyOf(const Kernel& kernel, const Target& target, unsigned groupSize,
                      std::uint32_t dynamicLdsBytes = 0);

}  // namespace gcnkit
