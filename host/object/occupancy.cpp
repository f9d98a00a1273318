#include "object/occupancy.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <climits>

namespace gcnkit {
namespace {

constexpr unsigned kSgprsPerSimd = 800;
constexpr unsigned kSgprGranule = 16;
constexpr unsigned kBarriersPerComputeUnit = 16;

// Counted in registers of a whole wave of 64.
struct VgprFile {
  unsigned size;
  unsigned granule;
};

VgprFile vgprFileOf(const Target& target) {
  if (target.generation >= Generation::Gfx11) return {768, 12};
  if (target.has(Feature::Wave32) || target.has(Feature::UnifiedVgprFile)) return {512, 8};
  return {256, 4};
}

unsigned wavesByVgprs(const KernelDescriptor& descriptor, const Target& target) {
  const auto [size, granule] = vgprFileOf(target);
  const unsigned scale = 64 / descriptor.waveSize;
  const unsigned used = std::max(descriptor.vgprs, descriptor.accumOffset + descriptor.agprs);
  return size / granule / llvm::divideCeil(used, granule * scale);
}

unsigned wavesBySgprs(const Kernel& kernel, const Target& target) {
  if (target.generation >= Generation::Gfx10) return UINT_MAX;
  // The metadata has the exact count, and is believed as far as the descriptor's rounded one agrees.
  const unsigned allocated = kernel.descriptor.sgprs;
  const unsigned least = allocated - std::min(allocated, kSgprGranule) + 1;
  return kSgprsPerSimd / std::clamp(kernel.metadata.sgprs, least, allocated);
}

// In 512 bytes, or 1,280 where a workgroup can have 160 KiB.
unsigned ldsGranuleOf(const Target& target) { return target.ldsBytes / 128; }

}  // namespace

Occupancy occupancyOf(const Kernel& kernel, const Target& target, unsigned groupSize,
                      std::uint32_t dynamicLdsBytes) {
  const KernelDescriptor& descriptor = kernel.descriptor;
  const unsigned simdsOfComputeUnit = target.has(Feature::Wave32) ? 2 : 4;
  const unsigned computeUnits = descriptor.processorMode ? 2 : 1;
  const unsigned simds = simdsOfComputeUnit * computeUnits;
  const unsigned most = target.wavesPerComputeUnit / simdsOfComputeUnit;
  const unsigned wavesOfGroup = llvm::divideCeil(groupSize, descriptor.waveSize);
  Occupancy result{.wavesPerSimd = most,
                   .mostWavesPerSimd = most,
                   .groupsPerUnit = UINT_MAX,
                   .units = target.computeUnits / computeUnits};

  const auto limit = [&](std::string_view cause, std::uint64_t waves, std::uint64_t groups) {
    result.groupsPerUnit = std::min<std::uint64_t>(result.groupsPerUnit, groups);
    if (waves >= result.wavesPerSimd) return;
    result.wavesPerSimd = waves;
    result.limit = cause;
  };
  const auto limitWaves = [&](std::string_view cause, std::uint64_t waves) {
    limit(cause, waves, waves * simds / wavesOfGroup);
  };
  const auto limitGroups = [&](std::string_view cause, std::uint64_t groups) {
    limit(cause, llvm::divideCeil(groups * wavesOfGroup, simds), groups);
  };

  limitGroups("workgroup size", most * simds / wavesOfGroup);
  if (wavesOfGroup > 1) limitGroups("workgroup size", std::uint64_t{kBarriersPerComputeUnit} * computeUnits);
  limitWaves("VGPRs", wavesByVgprs(descriptor, target));
  limitWaves("SGPRs", wavesBySgprs(kernel, target));
  const std::uint64_t lds =
      llvm::alignTo(std::uint64_t{descriptor.ldsBytes} + dynamicLdsBytes, ldsGranuleOf(target));
  if (lds != 0)
    limitGroups("LDS", lds > target.ldsBytes ? 0 : std::uint64_t{target.ldsBytes} * computeUnits / lds);
  return result;
}

}  // namespace gcnkit
