#pragma once

#include "emu/compiled/cuda/driver.h"
#include "emu/compiled/cuda/writer.h"
#include "emu/compiled/embedded/cuda_launch.h"
#include "emu/dispatch.h"

namespace gcnkit::emu::cuda {

unsigned wavesOfGroup(const Dispatch& dispatch);

// Where a window's instruction went in a probe. That may hold for later launches, with other buffers.
struct Guess {
  std::size_t allocation = ~std::size_t{0};  // its place in an Attempt's list
  i32 stride = 0;
};

// One try at a launch on the card, with copies of some allocations. The host's memory changes only in
// keepResults(), so a try that fails leaves the launch as it was.
class Attempt {
 public:
  Attempt(const Card& card, Dispatch& dispatch, const CudaSource& source,
          std::vector<Allocation> allocations);

  // Changes the guesses of the windows that it reaches. A quick module needs a thorough one.
  void probe(void* generalModule, bool thorough, std::vector<Guess>& guesses);
  compiled::Report run(void* module, const std::vector<Guess>& guesses);
  void keepResults();
  double seconds() const { return seconds_; }

 private:
  void placeOnCard();
  compiled::Report launch(void* module, const Shape& shape, const compiled::CardLaunch& values);
  Shape shape() const;

  const Card& card_;
  Dispatch& dispatch_;
  const CudaSource& source_;
  std::vector<Allocation> allocations_;
  std::vector<compiled::Mirror> mirrors_;
  std::vector<compiled::Window> windows_;
  compiled::CardLaunch values_{};
  u64 seen_ = 0;
  double seconds_ = 0;
};

}  // namespace gcnkit::emu::cuda
