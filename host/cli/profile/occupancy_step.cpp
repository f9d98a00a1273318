#include "cli/profile/occupancy_step.h"

#include <algorithm>
#include <array>

namespace gcnkit::cli {
namespace {

constexpr std::array<std::string_view, 3> kResources{"VGPRs", "SGPRs", "bytes of LDS"};
using Amounts = std::array<unsigned, kResources.size()>;
constexpr Amounts kLeast{1, 1, 0};

// The metadata has the exact count, and the descriptor the rounded one that the card allocates.
unsigned usedOf(unsigned declared, unsigned allocated, unsigned largestGranule) {
  return declared <= allocated && allocated - declared < largestGranule ? declared : allocated;
}

}  // namespace

OccupancyStep nextOccupancyStep(const Kernel& kernel, const Target& target, unsigned groupSize,
                                unsigned dynamicLdsBytes) {
  Kernel changed = kernel;
  const auto wavesWith = [&](const Amounts& amounts) {
    changed.descriptor.vgprs = amounts[0];
    changed.descriptor.agprs = 0;
    changed.descriptor.accumOffset = 0;
    changed.descriptor.sgprs = changed.metadata.sgprs = amounts[1];
    changed.descriptor.ldsBytes = amounts[2];
    return occupancyOf(changed, target, groupSize).wavesPerSimd;
  };
  const KernelDescriptor& descriptor = kernel.descriptor;
  const unsigned vgprs = std::max(descriptor.vgprs, descriptor.accumOffset + descriptor.agprs);
  const Amounts used{usedOf(kernel.metadata.vgprs, vgprs, 8),
                     usedOf(kernel.metadata.sgprs, descriptor.sgprs, 16),
                     descriptor.ldsBytes + dynamicLdsBytes};
  const unsigned now = occupancyOf(kernel, target, groupSize, dynamicLdsBytes).wavesPerSimd;
  OccupancyStep step{.wavesPerSimd = now};
  if (wavesWith(kLeast) <= now) return step;

  Amounts allowed = used;
  for (std::size_t resource = 0; resource < used.size(); ++resource) {
    Amounts alone = kLeast;
    for (alone[resource] = used[resource]; wavesWith(alone) <= now;) --alone[resource];
    allowed[resource] = alone[resource];
    if (allowed[resource] < used[resource])
      step.savings.push_back({kResources[resource], used[resource], allowed[resource]});
  }
  step.wavesPerSimd = wavesWith(allowed);
  return step;
}

}  // namespace gcnkit::cli
