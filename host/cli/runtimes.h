#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <string>
#include <vector>

// From HIP 6 a function's name may be a macro for its symbol, so it is expanded before it is quoted.
#define GCNKIT_QUOTE(name) #name
#define GCNKIT_FIND(library, function) \
  reinterpret_cast<decltype(&(function))>(dlsym(library, GCNKIT_QUOTE(function)))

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
