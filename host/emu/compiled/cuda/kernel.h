#pragma once

#include <map>

#include "emu/compiled/cuda/attempt.h"

namespace gcnkit::emu::cuda {

// With this set to 1, kernels are compiled for an H100 and then interpreted. That needs NVRTC and no card.
inline constexpr const char* kCompileOnlyVariable = "GCNKIT_CUDA_COMPILE_ONLY";

// A kernel on the NVIDIA card.
class CardKernel {
 public:
  CardKernel() = default;
  CardKernel(const CardKernel&) = delete;
  CardKernel& operator=(const CardKernel&) = delete;
  ~CardKernel();

  // Throws Untranslatable, with memory unchanged, if the launch needs the interpreter, and Fault if there is
  // no CUDA.
  LaunchResult run(Dispatch& dispatch);

 private:
  struct Build {
    CudaSource source;
    void* module = nullptr;
    std::optional<Untranslatable> failure;
  };

  const Build& buildFor(const Dispatch& dispatch, const Card* card, bool quickOnly);
  bool triesQuickBuild(const Dispatch& dispatch) const;
  LaunchResult runOn(const Card& card, Dispatch& dispatch);

  std::mutex lock_;
  std::set<u64> jumpTargets_;  // that were found by running
  bool needsAllMemory_ = false;
  bool needsSlowWays_ = false;
  // By the threads of a block, the bytes of scratch, the number of those targets, and whether it is quick.
  std::map<std::tuple<unsigned, u32, std::size_t, bool>, Build> builds_;
};

}  // namespace gcnkit::emu::cuda
