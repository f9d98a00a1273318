#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "emu/device.h"

namespace gcnkit::emu {

class Dispatch;
class NativeKernel;
namespace cuda {
class CardKernel;
}

// What has been compiled of one kernel, and the choice of what runs each launch.
class Engines {
 public:
  Engines();
  Engines(const Engines&) = delete;
  Engines& operator=(const Engines&) = delete;
  ~Engines();

  LaunchResult run(Dispatch& dispatch);
  // Called now and then during a launch, with the instructions that one thread has run, and the share of the
  // groups that have started. Compiles the kernel if what is left of the launch will pay for that.
  void promoteIfLong(Dispatch& dispatch, std::uint64_t executed, double started);

  bool isNative() const { return isNative_; }

 private:
  void compileNatively(Dispatch& dispatch);

  std::once_flag nativeTried_;
  std::unique_ptr<NativeKernel> native_;
  std::atomic<bool> isNative_ = false;
  std::once_flag cardMade_;
  std::unique_ptr<cuda::CardKernel> card_;
};

}  // namespace gcnkit::emu
