#include "harness/platforms.h"

#include <fmt/core.h>

#include <algorithm>

#include "harness/hip_call.h"
#include "target/input_error.h"

namespace gcnkit {

std::vector<Platform> findPlatforms(unsigned waveSize) {
  int devices = 0;
  if (hipGetDeviceCount(&devices) != hipSuccess) devices = 0;
  std::vector<Platform> platforms;
  for (int device = 0; device < devices; ++device) {
    hipDeviceProp_t properties{};
    hipCall(hipGetDeviceProperties(&properties, device), "hipGetDeviceProperties");
    Platform platform{.device = device, .deviceName = properties.name};
    platform.emulated = platform.deviceName.starts_with("gcnkit");
    try {
      platform.target = TargetId::parse(properties.gcnArchName);
    } catch (const InputError& error) {  // such as the graphics unit in a CPU, beside the card
      fmt::print(stderr, "leaving out device {}, {}: {}\n", device, platform.deviceName, error.what());
      continue;
    }
    const Target& target = *platform.target.target;
    platform.label = target.name;
    if (std::ranges::any_of(platforms,
                            [&](const Platform& other) { return other.target.target == &target; })) {
      platform.label += fmt::format("_device{}", device);
    }
    platform.waveSize = target.defaultWaveSize();
    const bool twoSizes = target.has(Feature::Wave32);
    if (!twoSizes || waveSize != 64) platforms.push_back(platform);
    platform.waveSize = 64;
    platform.label += "_wave64";
    if (twoSizes && waveSize != 32) platforms.push_back(platform);
  }
  if (platforms.empty()) {
    throw InputError(
        "there is no AMD card to run on; for the emulator, run this under `gcnkit exec --arch TARGET --`");
  }
  return platforms;
}

}  // namespace gcnkit
