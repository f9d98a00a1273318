#pragma once

#include "emu/compiled/cuda/driver.h"
#include "emu/compiled/cuda/writer.h"
#include "emu/compiled/embedded/cuda_launch.h"
#include "emu/dispatch.h"

namespace gcnkit::emu::cuda {

unsigned wavesOfGroup(const Dispatch& dispatch);

// One try at a launch on the card, with copies of some allocations. The host's memory changes only in
// keepResults(), so a try that fails leaves the launch as it was.
class Attempt {
 public:
  Attempt(const Card& card, Dispatch& dispatch, const CudaSource& source, void* module,
          std::vector<Allocation> allocations);

  // `quickModule` is null, or the same kernel built to give up at any access that misses its window.
  compiled::Report run(void* quickModule);
  void keepResults();
  double seconds() const { return seconds_; }

 private:
  void placeOnCard();
  compiled::Report launch(void* module, const Shape& shape, const compiled::CardLaunch& values);
  void probe(Shape shape, u32 tanks);

  const Card& card_;
  Dispatch& dispatch_;
  const CudaSource& source_;
  void* module_;
  std::vector<compiled::Mirror> mirrors_;
  std::vector<compiled::Window> windows_;
  compiled::CardLaunch values_{};
  u64 seen_ = 0;
  double seconds_ = 0;
};

}  // namespace gcnkit::emu::cuda
