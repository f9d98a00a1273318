#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gcnkit::cli {

struct HipDevice {
  std::string name;
  std::string targetId;
};

// What a libamdhip64 says of itself once it is loaded.
struct HipRuntime {
  std::filesystem::path library;  // empty if there is none
  void* handle = nullptr;         // from dlopen
  std::vector<HipDevice> devices;
  std::string problem;  // why there are no devices
  std::string fix;
};

// ROCm's own: in $ROCM_PATH, in /opt/rocm, or where it was when gcnkit was built.
HipRuntime probeRocm();
HipRuntime probeEmulator();

// These set this process's environment, so that the programs that it starts get that runtime.
void useRocm(const HipRuntime& rocm);
void useEmulator();

}  // namespace gcnkit::cli
