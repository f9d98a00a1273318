#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "hip/runtime.h"
#include "target/input_error.h"

using namespace gcnkit;
using namespace gcnkit::hip;

namespace {

template <class Step>
auto explained(hipError_t code, const Step& step) {
  try {
    return step();
  } catch (const InputError& error) {
    refuse(code, "load", error.what());
  }
}

template <class Read>
hipModule_t load(const Read& read) {
  auto object = explained(hipErrorInvalidImage, read);
  auto module = std::make_shared<Module>();
  module->gpu = &currentGpu();
  module->code = explained(hipErrorNoBinaryForGpu, [&] { return module->gpu->device.load(object); });
  return runtime().modules.add(std::move(module));
}

hipError_t ifUnknown(hipModule_t module) { return module ? hipErrorNotFound : hipErrorInvalidHandle; }

std::string listKernels(const CodeObject& object) {
  constexpr std::size_t kMostListed = 20;
  const auto kernels = object.kernels();
  if (kernels.empty()) return "it has none";
  std::string list = "it has ";
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (i == kMostListed) return fmt::format("{} and {} more", list, kernels.size() - i);
    list += (i ? ", " : "") + kernels[i].name;
  }
  return list;
}

int attributeOf(const Function& function, hipFunction_attribute attribute) {
  const Kernel& kernel = *function.kernel;
  const Gpu& gpu = *function.module->gpu;
  switch (attribute) {
    case HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return function.maxGroupSize();
    case HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return kernel.descriptor.ldsBytes;
    case HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return kernel.descriptor.scratchBytes;
    case HIP_FUNC_ATTRIBUTE_NUM_REGS: return kernel.metadata.vgprs;
    case HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
      return gpu.device.id().target->ldsBytes - kernel.descriptor.ldsBytes;
    case HIP_FUNC_ATTRIBUTE_PTX_VERSION:
    case HIP_FUNC_ATTRIBUTE_BINARY_VERSION: return gpu.majorVersion() * 10 + gpu.minorVersion();
    case HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
    case HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA:
    case HIP_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return 0;
    default: throw Failure{hipErrorInvalidValue};
  }
}

}  // namespace

hipError_t hipModuleLoad(hipModule_t* module, const char* path) {
  return api([&] {
    require(module && path);
    if (access(path, R_OK) != 0) {
      const std::string reason = std::generic_category().message(errno);
      refuse(hipErrorFileNotFound, "load", fmt::format("{}: {}", path, reason));
    }
    *module = load([&] { return CodeObject::read(path); });
  });
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  return api([&] {
    require(module && image);
    *module = load([&] {
      const auto* bytes = static_cast<const std::byte*>(image);
      return CodeObject::parse({bytes, bytes + CodeObject::sizeInMemory(image)}, "code object in memory");
    });
  });
}

// ROCm ignores the options too.
hipError_t hipModuleLoadDataEx(hipModule_t* module, const void* image, unsigned, hipJitOption*, void**) {
  return hipModuleLoadData(module, image);
}

hipError_t hipModuleUnload(hipModule_t handle) {
  return api([&] {
    const auto module = runtime().modules.remove(handle, ifUnknown(handle));
    const std::lock_guard lock(module->mutex);
    module->unloaded = true;
    for (const auto& [kernel, function] : module->functions) runtime().functions.remove(function);
  });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t handle, const char* name) {
  return api([&] {
    require(function && name && *name);
    const auto module = runtime().modules.get(handle, ifUnknown(handle));
    const CodeObject& object = module->code->object();
    const Kernel* kernel = object.findKernel(name);
    if (!kernel) {
      refuse(hipErrorNotFound, "load",
             fmt::format("{}: no kernel is named '{}'; {}", object.name(), name, listKernels(object)));
    }
    const std::lock_guard lock(module->mutex);
    require(!module->unloaded, hipErrorNotFound);
    hipFunction_t& known = module->functions[kernel];
    if (!known) known = runtime().functions.add(std::make_shared<Function>(module, kernel));
    *function = known;
  });
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* pointer, size_t* bytes, hipModule_t handle, const char* name) {
  return api([&] {
    require((pointer || bytes) && name && *name);
    const auto module = runtime().modules.get(handle, ifUnknown(handle));
    const CodeObject& object = module->code->object();
    const auto variable = object.findVariable(name);
    if (!variable) {
      refuse(hipErrorNotFound, "load", fmt::format("{}: no variable is named '{}'", object.name(), name));
    }
    if (pointer) *pointer = module->code->image() + variable->address;
    if (bytes) *bytes = variable->size;
  });
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  return api([&] { give(value, attributeOf(*runtime().functions.get(function), attribute)); });
}
