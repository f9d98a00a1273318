#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <vector>

// NVIDIA's driver and NVRTC are loaded when they are first needed, so gcnkit builds and runs without them.
namespace gcnkit::emu::cuda {

// There is no driver, card or NVRTC.
struct Missing : std::runtime_error {
  using runtime_error::runtime_error;
};

// A call failed, as one does when the card lacks the memory.
struct Failure : std::runtime_error {
  using runtime_error::runtime_error;
};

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
    if (function == nullptr) throw Missing(std::string("this CUDA is too old to have ") + name);
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace gcnkit::emu::cuda
