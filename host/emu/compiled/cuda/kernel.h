#pragma once

#include <map>

#include "emu/compiled/cuda/attempt.h"

namespace gcnkit::emu::cuda {

// With this set to 1, kernels are compiled for an H100 and then interpreted. That needs NVRTC and no card.
inline constexpr const char* kCompileOnlyVariable = "GCNKIT_CUDA_COMPILE_ONLY";

// Throws InputError if there is no driver, card or NVRTC. The card's context is then made on another thread.
void prepareCard();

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
  using Extent = std::array<u32, 3>;

  // Any call in a kernel, even one that is never made, keeps NVIDIA's compiler from proving that a warp's
  // threads stay together. So a launch that fills the card is worth a second, quick module without them.
  struct Build {
    CudaSource source;
    std::optional<void*> general;   // a module, or null if there is no card
    std::map<Extent, void*> quick;  // by the size that all groups have, or zero
    std::optional<Untranslatable> failure;
    std::vector<Guess> guesses;
    bool guessesHeld = false;  // for the whole of the last launch
  };

  Build& buildFor(const Dispatch& dispatch, const Card* card);
  void compileMissing(Build& build, const Dispatch& dispatch, const Card* card) const;
  bool wantsQuick(const Build& build, const Dispatch& dispatch) const;
  static Extent sizeOfEveryGroup(const Launch& launch);
  void discover(const compiled::Report& report);
  LaunchResult runOn(const Card& card, Dispatch& dispatch);

  std::mutex lock_;
  Discoveries discoveries_;
  bool needsAllMemory_ = false;
  bool needsSlowWays_ = false;
  // By the threads of a block, the bytes of scratch and the number of discoveries.
  std::map<std::tuple<unsigned, u32, std::size_t>, Build> builds_;
};

}  // namespace gcnkit::emu::cuda
