#include "cli/bind/launcher.h"

namespace gcnkit::cli {

const std::string_view kLauncherSupport = R"text(
// A device's name is as in gfx90a:sramecc+:xnack-. A setting that either side leaves out suits both values.
inline bool suits(const Image& image, const std::string& device) {
  if (device.substr(0, device.find(':')) != image.target) return false;
  for (const char* setting : image.unsuited) {
    if (setting != nullptr && device.find(setting) != std::string::npos) return false;
  }
  return true;
}

struct Module {
  hipModule_t handle;
  std::size_t image;
  std::map<std::string, hipFunction_t, std::less<>> functions;
};

inline hipError_t load(int device, Module& module) {
  hipDeviceProp_t properties;
  if (const hipError_t error = hipGetDeviceProperties(&properties, device)) return error;
  for (module.image = 0; module.image < std::size(kImages); ++module.image) {
    const Image& image = kImages[module.image];
    if (suits(image, properties.gcnArchName)) return hipModuleLoadData(&module.handle, image.bytes);
  }
  return hipErrorNoBinaryForGpu;
}

// Finds the kernel on the current device. A code object is loaded once for each device, and stays loaded.
inline hipError_t find(const char* name, hipFunction_t& function, std::size_t& image) {
  static std::mutex mutex;
  static std::map<int, Module> modules;
  int device = 0;
  if (const hipError_t error = hipGetDevice(&device)) return error;
  const std::lock_guard<std::mutex> lock(mutex);
  if (modules.count(device) == 0) {
    Module module{};
    if (const hipError_t error = load(device, module)) return error;
    modules[device] = module;
  }
  Module& module = modules[device];
  auto found = module.functions.find(name);
  if (found == module.functions.end()) {
    if (const hipError_t error = hipModuleGetFunction(&function, module.handle, name)) return error;
    found = module.functions.emplace(name, function).first;
  }
  function = found->second;
  image = module.image;
  return hipSuccess;
}

// The group size that a kernel needs in each image, or zeros for any.
using GroupSizes = unsigned[std::size(kImages)][3];

inline hipError_t launch(const char* name, const GroupSizes& groupSizes, const Grid& grid, hipStream_t stream,
                         void** arguments) {
  hipFunction_t function = nullptr;
  std::size_t image = 0;
  if (const hipError_t error = find(name, function, image)) return error;
  const dim3 size = grid.groupSize;
  const unsigned* needed = groupSizes[image];
  if (needed[0] != 0 && (size.x != needed[0] || size.y != needed[1] || size.z != needed[2])) {
    return hipErrorInvalidConfiguration;
  }
  return hipModuleLaunchKernel(function, grid.groups.x, grid.groups.y, grid.groups.z, size.x, size.y, size.z,
                               grid.ldsBytes, stream, arguments, nullptr);
}

inline hipError_t finish(hipError_t launched) {
  return launched == hipSuccess ? hipStreamSynchronize(nullptr) : launched;
}
)text";

}  // namespace gcnkit::cli
