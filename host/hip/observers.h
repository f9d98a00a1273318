#pragma once

#include <optional>
#include <vector>

#include "emu/device.h"
#include "emu/observers/profiler.h"
#include "emu/observers/tracer.h"

namespace gcnkit::hip {

// The observers that --trace and queries.h ask for, over one launch.
class LaunchObservers {
 public:
  // Puts them in the settings.
  LaunchObservers(const Kernel& kernel, emu::Settings& settings);
  LaunchObservers(const LaunchObservers&) = delete;
  LaunchObservers& operator=(const LaunchObservers&) = delete;
  ~LaunchObservers();

 private:
  std::optional<emu::Tracer> tracer_;
  std::optional<emu::Profiler> profiler_;
  std::vector<emu::Observer*> all_;
};

bool isQuiet();

}  // namespace gcnkit::hip
