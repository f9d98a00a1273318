#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <thread>

namespace gcnkit::cli {

// While one exists, a terminal on standard error is shown how far the work is, once it has taken a second.
class Progress {
 public:
  // With no total, only the time is shown.
  explicit Progress(std::string label, std::size_t total = 0);

  void advance(std::size_t steps = 1) { done_ += steps; }

 private:
  std::atomic<std::size_t> done_ = 0;
  std::jthread painter_;
};

}  // namespace gcnkit::cli
