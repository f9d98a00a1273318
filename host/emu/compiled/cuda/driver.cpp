#include "emu/compiled/cuda/driver.h"

#include <fmt/core.h>

#include <array>

namespace gcnkit::emu::cuda {
namespace {

template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  static const Library driver({"libcuda.so.1"}, "NVIDIA's driver, libcuda.so.1, was not found");
  const int status = driver.status(name, arguments...);
  if (status == 0) return;
  const char* why = nullptr;
  driver.status("cuGetErrorString", status, &why);
  throw Failure(fmt::format("{} failed: {}", name, why != nullptr ? why : "unknown error"));
}

[[noreturn]] void noCard(const Failure& failure) {
  throw Missing(fmt::format("there is no usable NVIDIA card: {}", failure.what()));
}

struct Context {
  Context() {
    startDriver();
    try {
      call("cuDeviceGet", &device, 0);
      call("cuDevicePrimaryCtxRetain", &handle, device);
    } catch (const Failure& failure) {
      noCard(failure);
    }
  }

  int device = 0;
  void* handle = nullptr;
  std::mutex lock;
  std::array<void*, 2> events{};
  u64 workspace = 0;
  u64 workspaceBytes = 0;
};

Context& context() {
  static Context& instance = *new Context;
  return instance;
}

constexpr void* kDefaultStream = nullptr;

template <class Work>
double timed(Work work) {
  auto& [start, end] = context().events;
  for (void*& event : context().events) {
    if (event == nullptr) call("cuEventCreate", &event, 0U);
  }
  call("cuEventRecord", start, kDefaultStream);
  work();
  call("cuEventRecord", end, kDefaultStream);
  call("cuEventSynchronize", end);
  float milliseconds = 0;
  call("cuEventElapsedTime", &milliseconds, start, end);
  return milliseconds / 1e3;
}

}  // namespace

void startDriver() {
  try {
    call("cuInit", 0U);
  } catch (const Failure& failure) {
    noCard(failure);
  }
}

Card::Card() : turn_(context().lock) { call("cuCtxPushCurrent_v2", context().handle); }

Card::~Card() {
  try {
    void* popped = nullptr;
    call("cuCtxPopCurrent_v2", &popped);
  } catch (...) {
    return;  // the driver has shut down, as the program is ending
  }
}

std::string Card::name() const {
  std::array<char, 256> text{};
  call("cuDeviceGetName", text.data(), static_cast<int>(text.size()), context().device);
  return text.data();
}

int Card::capability() const {
  constexpr int kMajor = 75;
  constexpr int kMinor = 76;
  int major = 0;
  int minor = 0;
  call("cuDeviceGetAttribute", &major, kMajor, context().device);
  call("cuDeviceGetAttribute", &minor, kMinor, context().device);
  return 10 * major + minor;
}

u64 Card::workspace(u64 bytes) const {
  Context& shared = context();
  if (bytes <= shared.workspaceBytes) return shared.workspace;
  if (shared.workspaceBytes != 0) call("cuMemFree_v2", shared.workspace);
  shared.workspaceBytes = 0;
  call("cuMemAlloc_v2", &shared.workspace, bytes);
  shared.workspaceBytes = bytes;
  return shared.workspace;
}

void Card::write(u64 to, const void* from, u64 bytes) const { call("cuMemcpyHtoD_v2", to, from, bytes); }

void Card::read(void* to, u64 from, u64 bytes) const { call("cuMemcpyDtoH_v2", to, from, bytes); }

void* Card::load(const std::string& image) const {
  void* module = nullptr;
  call("cuModuleLoadData", &module, image.c_str());
  return module;
}

void Card::unload(void* module) const { call("cuModuleUnload", module); }

u64 Card::variable(void* module, const char* name) const {
  u64 address = 0;
  call("cuModuleGetGlobal_v2", &address, nullptr, module, name);
  return address;
}

double Card::run(void* module, const char* kernel, const Shape& shape, void** arguments) const {
  constexpr int kMostDynamicShared = 8;
  void* function = nullptr;
  call("cuModuleGetFunction", &function, module, kernel);
  call("cuFuncSetAttribute", function, kMostDynamicShared, static_cast<int>(shape.sharedBytes));
  return timed([&] {
    call("cuLaunchKernel", function, shape.blocks[0], shape.blocks[1], shape.blocks[2], shape.threads, 1U, 1U,
         shape.sharedBytes, kDefaultStream, arguments, nullptr);
  });
}

double Card::copy(u64 to, u64 from, u64 bytes) const {
  return timed([&] { call("cuMemcpyDtoDAsync_v2", to, from, bytes, kDefaultStream); });
}

}  // namespace gcnkit::emu::cuda
