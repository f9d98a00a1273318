#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "check/kernel_prints.h"
#include "emu/device.h"

namespace gcnkit::hip {

// Shows what the printf and assert macros of one module record, to a program that does not read that itself.
// The buffers are left as a card would leave them.
class MacroPrints {
 public:
  // The program has looked up this variable. If it is a buffer of the macros, nothing more is shown.
  void noteLookUp(std::string_view name);
  // Prints the records that are new since the last call, and returns their errors.
  std::vector<Diagnostic> show(const emu::Module& module);

 private:
  std::atomic<bool> silent_ = false;
  std::mutex mutex_;
  std::uint32_t printsSeen_ = 0;
  std::uint32_t failuresSeen_ = 0;
};

}  // namespace gcnkit::hip
