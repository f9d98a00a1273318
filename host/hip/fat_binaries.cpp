#include "hip/fat_binaries.h"

#include <dlfcn.h>

#include <cstring>
#include <list>

#include "hip/modules.h"

using namespace gcnkit;
using namespace gcnkit::hip;

namespace {

// What clang hands to __hipRegisterFatBinary.
struct Wrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const void* bundle;
};
constexpr std::uint32_t kWrapperMagic = 0x48495046;

struct ManagedVariable {
  const char* name;  // of the pointer through which device code reaches it
  std::span<std::byte> bytes;
};

struct FatBinary {
  struct Loaded {
    std::shared_ptr<Module> module;
    hipError_t failure = hipSuccess;  // remembered, so that it is explained once
  };

  const Wrapper* wrapper = nullptr;
  std::vector<const void*> hostAddresses;
  std::list<ManagedVariable> managed;
  std::map<const Gpu*, Loaded> loaded;
};

struct Registered {
  enum class Kind { Kernel, Variable };

  FatBinary* binary = nullptr;
  const char* name = nullptr;
  Kind kind = Kind::Kernel;
  const ManagedVariable* managed = nullptr;
  std::vector<hipFunction_t> functions{};  // by device
};

// Apart from the runtime, which must not start before the program has had its chance to call setenv.
struct Registry {
  std::mutex mutex;
  std::unordered_map<const void*, std::unique_ptr<FatBinary>> binaries;  // by their own address
  std::unordered_map<const void*, Registered> symbols;
};

Registry& registry() {
  static auto* const instance = new Registry;  // never destroyed: programs unregister from their destructors
  return *instance;
}

// With the registry locked. Several binaries may hold the same template, and the first keeps it.
void add(const void* hostAddress, Registered symbol) {
  FatBinary* binary = symbol.binary;
  if (binary && registry().symbols.emplace(hostAddress, std::move(symbol)).second)
    binary->hostAddresses.push_back(hostAddress);
}

Registered& find(const void* hostAddress, Registered::Kind kind, hipError_t ifUnknown) {
  const auto found = registry().symbols.find(hostAddress);
  require(found != registry().symbols.end() && found->second.kind == kind, ifUnknown);
  return found->second;
}

std::shared_ptr<Module> load(const FatBinary& binary, Gpu& gpu) {
  Dl_info owner{};
  const std::string name = dladdr(binary.wrapper, &owner) != 0 ? owner.dli_fname : "a fat binary";
  if (binary.wrapper->magic != kWrapperMagic || binary.wrapper->version != 1) {
    refuse(hipErrorInvalidImage, "load",
           name + ": its device code is not in a fat binary of the kind that clang writes");
  }
  auto module = loadImage(gpu, binary.wrapper->bundle, name);
  for (const ManagedVariable& variable : binary.managed) {
    const auto pointer = variableOf(*module, variable.name, hipErrorInvalidSymbol);
    const std::uint64_t address = addressOf(variable.bytes.data());
    std::memcpy(pointer.data(), &address, std::min(pointer.size(), sizeof address));
  }
  return module;
}

const std::shared_ptr<Module>& moduleOf(FatBinary& binary, Gpu& gpu) {
  auto& [module, failure] = binary.loaded[&gpu];
  require(failure == hipSuccess, failure);
  try {
    if (!module) module = load(binary, gpu);
  } catch (const Failure& refusal) {
    failure = refusal.code;
    throw;
  }
  return module;
}

}  // namespace

hipFunction_t gcnkit::hip::registeredFunction(const void* hostFunction, Gpu& gpu) {
  const std::lock_guard lock(registry().mutex);
  Registered& kernel = find(hostFunction, Registered::Kind::Kernel, hipErrorInvalidDeviceFunction);
  kernel.functions.resize(runtime().gpus.size());
  hipFunction_t& function = kernel.functions[gpu.ordinal];
  if (!function)
    function = functionOf(moduleOf(*kernel.binary, gpu), kernel.name, hipErrorInvalidDeviceFunction);
  return function;
}

std::span<std::byte> gcnkit::hip::registeredVariable(const void* hostVariable, Gpu& gpu) {
  const std::lock_guard lock(registry().mutex);
  const Registered& variable = find(hostVariable, Registered::Kind::Variable, hipErrorInvalidSymbol);
  if (variable.managed) return variable.managed->bytes;
  return variableOf(*moduleOf(*variable.binary, gpu), variable.name, hipErrorInvalidSymbol);
}

// clang passes more arguments than these, none of which HIP reads.
// NOLINTBEGIN(bugprone-reserved-identifier)

GCNKIT_EXPORT void* __hipRegisterFatBinary(const void* wrapper) {
  auto binary = std::make_unique<FatBinary>(static_cast<const Wrapper*>(wrapper));
  void* handle = binary.get();
  const std::lock_guard lock(registry().mutex);
  registry().binaries.emplace(handle, std::move(binary));
  return handle;
}

GCNKIT_EXPORT void __hipRegisterFunction(void* binary, const void* hostFunction, char*, const char* name) {
  const std::lock_guard lock(registry().mutex);
  add(hostFunction, {static_cast<FatBinary*>(binary), name, Registered::Kind::Kernel});
}

GCNKIT_EXPORT void __hipRegisterVar(void* binary, const void* hostVariable, const char* name) {
  const std::lock_guard lock(registry().mutex);
  add(hostVariable, {static_cast<FatBinary*>(binary), name, Registered::Kind::Variable});
}

// The host's code reaches the variable through *pointer too, so it is allocated at once.
GCNKIT_EXPORT void __hipRegisterManagedVar(void* handle, void** pointer, void* initial, const char* name,
                                           std::size_t bytes) {
  *pointer = initial;  // what the host's code keeps if there is no device
  (void)api([&] {
    auto* memory = static_cast<std::byte*>(allocateManagedVariable(bytes));
    *pointer = std::memcpy(memory, initial, bytes);
    auto* binary = static_cast<FatBinary*>(handle);
    const std::lock_guard lock(registry().mutex);
    const ManagedVariable& variable = binary->managed.emplace_back(name, std::span(memory, bytes));
    add(memory, {binary, name, Registered::Kind::Variable, &variable});
  });
}

// The calls that would use them say what is lacking.
GCNKIT_EXPORT void __hipRegisterTexture() {}
GCNKIT_EXPORT void __hipRegisterSurface() {}

GCNKIT_EXPORT void __hipUnregisterFatBinary(void* handle) {
  const std::lock_guard lock(registry().mutex);
  const auto entry = registry().binaries.extract(handle);
  if (entry.empty()) return;
  const FatBinary& binary = *entry.mapped();
  for (const void* hostAddress : binary.hostAddresses) registry().symbols.erase(hostAddress);
  for (const ManagedVariable& variable : binary.managed) releaseManagedVariable(variable.bytes.data());
  for (const auto& [gpu, loaded] : binary.loaded) {
    if (loaded.module) unload(*loaded.module);
  }
}

// NOLINTEND(bugprone-reserved-identifier)
