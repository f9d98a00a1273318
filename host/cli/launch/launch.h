#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/builds.h"
#include "cli/launch/arguments.h"
#include "cli/launch/devices.h"
#include "harness/launch.h"

namespace gcnkit::cli {

struct LaunchResult {
  std::string description;  // as in `saxpy(n = 9, a = 2, x[9], y[9]) in 1 group of 64`
  std::string printed;      // by the kernel
  std::string failure;      // if the kernel did not run to its end, in which case there are no buffers
  bool checkerError = false;
  std::vector<NpyArray> buffers;     // by argument; empty for one that owns none
  std::vector<std::string> origins;  // what last stored each watched element
};

struct BufferElement {
  std::size_t argument;
  std::size_t index;
};

// One kernel with its arguments, ready to run on each target.
struct Launch {
  Devices devices;
  std::vector<Build> builds;  // one for each of the devices' targets; at least one has an object
  std::string kernel;
  Grid grid;
  std::vector<ArgumentValue> arguments;

  // Runs builds[index] on new copies of the buffers. Throws if the launch cannot be made at all.
  // With elements to watch it is a replay on the emulator, which prints no reports.
  LaunchResult runOn(std::size_t index, std::span<const BufferElement> watched = {}) const;
};

}  // namespace gcnkit::cli
