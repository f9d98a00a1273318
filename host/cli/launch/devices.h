#pragma once

#include <string>
#include <vector>

#include "cli/device_options.h"

namespace gcnkit::cli {

// Loads the emulator or ROCm's runtime, which then answers this program's calls to HIP. There may be only
// one.
class Devices {
 public:
  // With no `targets` it is the card's; or on the emulator the `defaults`, or else what GCNKIT_ARCH gives.
  // Throws InputError.
  Devices(const DeviceOptions& options, const std::vector<TargetId>& targets,
          const std::vector<TargetId>& defaults = {});

  const std::vector<TargetId>& targets() const { return targets_; }
  bool emulated() const { return emulated_; }
  std::string name() const;
  const HipRuntime& runtime() const { return runtime_; }

  // Makes the device of targets()[index] HIP's current one.
  void select(std::size_t index) const;
  // Whether the emulator has reported an error since the last call. Not every error fails a launch.
  bool takeCheckerError() const;

 private:
  HipRuntime runtime_;
  std::vector<TargetId> targets_;
  bool emulated_ = true;
  mutable std::size_t errorsSeen_ = 0;
};

}  // namespace gcnkit::cli
