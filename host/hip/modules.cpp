#include "hip/modules.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "object/bundle.h"
#include "object/elf_file.h"
#include "object/kernel_names.h"
#include "support/files.h"
#include "support/text.h"
#include "target/input_error.h"

using namespace gcnkit;
using namespace gcnkit::hip;

namespace {

template <class Step>
auto explained(hipError_t code, const Step& step, const std::string& prefix = {}) {
  try {
    return step();
  } catch (const InputError& error) {
    refuse(code, "load", prefix + error.what());
  }
}

std::vector<std::byte> unbundle(std::span<const std::byte> bundle, const TargetId& device,
                                const std::string& name) {
  auto [code, ids] =
      explained(hipErrorInvalidImage, [&] { return chooseBundled(bundle, device); }, name + ": ");
  if (!code.empty()) return std::move(code);
  std::string fix = "build it with --offload-arch=" + device.text();
  const auto known =
      std::ranges::find_if(ids, [](const std::string& id) { return knownTargetId(id).has_value(); });
  if (known != ids.end()) fix += ", or run it with --arch " + knownTargetId(*known).value_or(device).text();
  const std::string held = ids.empty() ? "no AMD GPU" : listed(ids);
  refuse(hipErrorNoBinaryForGpu, "load",
         fmt::format("{}: built for {}, but the device is {}", name, held, device.text()), fix);
}

std::shared_ptr<Module> loadCodeObject(Gpu& gpu, std::vector<std::byte> bytes, const std::string& name) {
  const hipError_t ifUnreadable = unknownTargetOf(bytes) ? hipErrorNoBinaryForGpu : hipErrorInvalidImage;
  auto object = explained(ifUnreadable,
                          [&] { return CodeObject::parse(std::move(bytes), name, gpu.device.id().target); });
  auto module = std::make_shared<Module>();
  module->gpu = &gpu;
  module->code = explained(hipErrorNoBinaryForGpu, [&] { return gpu.device.load(object); });
  return module;
}

hipError_t ifUnknown(hipModule_t module) { return module ? hipErrorNotFound : hipErrorInvalidHandle; }

}  // namespace

std::shared_ptr<Module> gcnkit::hip::loadImage(Gpu& gpu, const void* image, const std::string& name) {
  const auto read = [&] {
    if (const auto bundle = bundleInMemory(image)) return unbundle(*bundle, gpu.device.id(), name);
    const auto* bytes = static_cast<const std::byte*>(image);
    return std::vector(bytes, bytes + CodeObject::sizeInMemory(image));
  };
  return loadCodeObject(gpu, explained(hipErrorInvalidImage, read, name + ": "), name);
}

void gcnkit::hip::unload(Module& module) {
  const std::lock_guard lock(module.mutex);
  module.unloaded = true;
  for (const auto& [kernel, function] : module.functions) runtime().functions.remove(function);
}

hipFunction_t gcnkit::hip::functionOf(const std::shared_ptr<Module>& module, std::string_view name,
                                      hipError_t ifMissing) {
  const CodeObject& object = module->code->object();
  const Kernel* kernel = object.findKernel(name);
  if (!kernel) {
    refuse(ifMissing, "load", noSuchKernel(object, name));
  }
  const std::lock_guard lock(module->mutex);
  require(!module->unloaded, ifMissing);
  hipFunction_t& known = module->functions[kernel];
  if (!known) known = runtime().functions.add(std::make_shared<Function>(module, kernel));
  return known;
}

std::span<std::byte> gcnkit::hip::variableOf(const Module& module, std::string_view name,
                                             hipError_t ifMissing) {
  const CodeObject& object = module.code->object();
  const auto variable = object.findVariable(name);
  if (!variable) refuse(ifMissing, "load", fmt::format("{}: no variable is named '{}'", object.name(), name));
  return {module.code->image() + variable->address, variable->size};
}

hipError_t hipModuleLoad(hipModule_t* module, const char* path) {
  return api([&] {
    require(module && path);
    if (access(path, R_OK) != 0) {
      const std::string reason = std::generic_category().message(errno);
      refuse(hipErrorFileNotFound, "load", fmt::format("{}: {}", path, reason));
    }
    Gpu& gpu = currentGpu();
    auto bytes = explained(hipErrorInvalidImage, [&] { return readFile(path, kMaxCodeObjectBytes >> 20); });
    if (isBundle(bytes)) bytes = unbundle(bytes, gpu.device.id(), path);
    *module = runtime().modules.add(loadCodeObject(gpu, std::move(bytes), path));
  });
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* image) {
  return api([&] {
    require(module && image);
    *module = runtime().modules.add(loadImage(currentGpu(), image, "code object in memory"));
  });
}

// ROCm ignores the options too.
hipError_t hipModuleLoadDataEx(hipModule_t* module, const void* image, unsigned, hipJitOption*, void**) {
  return hipModuleLoadData(module, image);
}

GCNKIT_EXPORT hipError_t hipModuleLoadFatBinary(hipModule_t* module, const void* bundle) {
  return hipModuleLoadData(module, bundle);
}

hipError_t hipModuleUnload(hipModule_t handle) {
  return api([&] { unload(*runtime().modules.remove(handle, ifUnknown(handle))); });
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t handle, const char* name) {
  return api([&] {
    require(function && name && *name);
    *function = functionOf(runtime().modules.get(handle, ifUnknown(handle)), name, hipErrorNotFound);
  });
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* pointer, size_t* bytes, hipModule_t handle, const char* name) {
  return api([&] {
    require((pointer || bytes) && name && *name);
    const auto module = runtime().modules.get(handle, ifUnknown(handle));
    const auto variable = variableOf(*module, name, hipErrorNotFound);
    module->prints.noteLookUp(name);
    if (pointer) *pointer = variable.data();
    if (bytes) *bytes = variable.size();
  });
}
