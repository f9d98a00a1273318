#pragma once

#include <dlfcn.h>

#include <chrono>
#include <string>

#include "harness/buffer.h"

namespace gcnkit {

// While one exists the emulator prints no reports, and remembers what stores to the watched elements. So work
// that gave a wrong value can be repeated to learn where that came from, and costs nothing more when it is
// right.
class Replay {
 public:
  // Work that took longer is not repeated unasked.
  static constexpr std::chrono::seconds kLongest{1};

  // The library must be the emulator's.
  explicit Replay(void* library = RTLD_DEFAULT);
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay();

  void watch(const Allocation& buffer, std::size_t index) const;
  // "last stored at k.s:12, by lane 3 of ...", or that no kernel stored it.
  std::string origin(const Allocation& buffer, std::size_t index) const;

 private:
  void* library_;
};

}  // namespace gcnkit
