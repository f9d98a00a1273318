#pragma once

#include <string_view>
#include <vector>

#include "object/occupancy.h"

namespace gcnkit::cli {

// What a kernel must give up for more waves to be resident.
struct OccupancyStep {
  struct Saving {
    std::string_view resource;
    unsigned used;
    unsigned allowed;
  };
  unsigned wavesPerSimd = 0;    // afterwards
  std::vector<Saving> savings;  // all are needed; empty if no saving would help
};

OccupancyStep nextOccupancyStep(const Kernel& kernel, const Target& target, unsigned groupSize,
                                unsigned dynamicLdsBytes);

}  // namespace gcnkit::cli
