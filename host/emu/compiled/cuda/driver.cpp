#include "emu/compiled/cuda/driver.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <vector>

#include "emu/compiled/cache.h"

namespace gcnkit::emu::cuda {
namespace {

// Every function of both libraries returns 0 for success. Each call gives its arguments the declared types.
class Library {
 public:
  Library(const std::vector<std::string>& files, const char* ifMissing) {
    for (const std::string& file : files) {
      if (handle_ == nullptr) handle_ = dlopen(file.c_str(), RTLD_NOW);
    }
    if (handle_ == nullptr) throw Missing(ifMissing);
  }

  template <class... Arguments>
  int status(const char* name, Arguments... arguments) const {
    void* function = dlsym(handle_, name);
    if (function == nullptr) throw Missing(fmt::format("this CUDA is too old to have {}", name));
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
  }

 private:
  void* handle_ = nullptr;
};

const Library& nvrtc() {
  static const Library library = [] {
    const char* chosen = std::getenv("CUDA_PATH");
    std::vector<std::string> files;
    for (const std::string& folder : {chosen != nullptr ? std::string(chosen) + "/lib64/" : "", std::string(),
                                      std::string("/usr/local/cuda/lib64/")}) {
      for (const char* name : {"libnvrtc.so.13", "libnvrtc.so.12"}) files.push_back(folder + name);
    }
    return Library(files, "NVRTC 12 or 13 was not found; install the CUDA toolkit, or set CUDA_PATH");
  }();
  return library;
}

template <class... Arguments>
void call(const char* name, Arguments... arguments) {
  static const Library driver({"libcuda.so.1"}, "NVIDIA's driver, libcuda.so.1, was not found");
  const int status = driver.status(name, arguments...);
  if (status == 0) return;
  const char* why = nullptr;
  driver.status("cuGetErrorString", status, &why);
  throw Failure(fmt::format("{} failed: {}", name, why != nullptr ? why : "unknown error"));
}

struct Context {
  Context() {
    try {
      call("cuInit", 0U);
      call("cuDeviceGet", &device, 0);
      call("cuDevicePrimaryCtxRetain", &handle, device);
    } catch (const Failure& failure) {
      throw Missing(fmt::format("there is no usable NVIDIA card: {}", failure.what()));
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

std::string compile(const std::string& source, int capability) {
  const std::string arch = fmt::format("-arch=sm_{}", capability);
  const std::array options{arch.c_str(), "-std=c++20", "-default-device", "-fmad=false", "-w"};
  int major = 0;
  int minor = 0;
  nvrtc().status("nvrtcVersion", &major, &minor);
  return compiledOnce(fmt::format("NVRTC {}.{} {}", major, minor, fmt::join(options, " ")), source, [&] {
    void* program = nullptr;
    if (nvrtc().status("nvrtcCreateProgram", &program, source.c_str(), "kernel.cu", 0, nullptr, nullptr) != 0)
      throw Failure("NVRTC cannot start");
    const bool failed =
        nvrtc().status("nvrtcCompileProgram", program, static_cast<int>(options.size()), options.data()) != 0;
    std::size_t size = 0;
    nvrtc().status(failed ? "nvrtcGetProgramLogSize" : "nvrtcGetCUBINSize", program, &size);
    std::string output(size, '\0');
    nvrtc().status(failed ? "nvrtcGetProgramLog" : "nvrtcGetCUBIN", program, output.data());
    nvrtc().status("nvrtcDestroyProgram", &program);
    if (failed)
      throw Failure("NVRTC failed: " + output.substr(0, output.find_first_of(std::string("\n\0", 2))));
    return output;
  });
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
