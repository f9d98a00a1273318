#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "emu/device.h"

namespace gcnkit::emu {

// With this set to 1, the native engine tunes every kernel, however short its launch.
inline constexpr const char* kAlwaysTuneVariable = "GCNKIT_ALWAYS_TUNE";

class Dispatch;
namespace native {
class NativeKernel;
}
namespace cuda {
class CardKernel;
}

// Starts what the engine will need. Throws InputError if that is missing.
void prepareEngine(const Settings& settings);

// What has been compiled of one kernel, and the choice of what runs each launch.
class Engines {
 public:
  Engines();
  Engines(const Engines&) = delete;
  Engines& operator=(const Engines&) = delete;
  ~Engines();

  LaunchResult run(Dispatch& dispatch);
  // Called now and then during a launch, with the instructions that one thread has run, and the share of the
  // groups that have started. Compiles or tunes the kernel if the launch is long enough for that.
  void review(Dispatch& dispatch, std::uint64_t executed, double started);

 private:
  enum class Stage { Interpreted, Plain, Final };

  // `work` is how many instructions the kernel has run, and `waves` how many are about to start.
  void compileNatively(Dispatch& dispatch, double work, double waves);

  std::mutex compiling_;
  std::atomic<Stage> stage_ = Stage::Interpreted;
  std::atomic<std::uint64_t> executed_ = 0;  // by the launches that have ended
  std::atomic<std::size_t> length_ = 0;      // of the kernel in instructions, once it is translated
  std::vector<std::unique_ptr<native::NativeKernel>> builds_;  // waves may yet be in an earlier one
  std::once_flag cardMade_;
  std::unique_ptr<cuda::CardKernel> card_;
};

}  // namespace gcnkit::emu
