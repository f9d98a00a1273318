#pragma once

#include <map>
#include <mutex>

#include "check/check.h"

namespace gcnkit {

// Checks the kernels of one code object before they are launched. Several threads may use it.
class LaunchGate {
 public:
  // The launch must not go ahead if the result has errors. A kernel that has passed is checked again only for
  // less dynamic LDS than it has had, and its warnings are given once.
  CheckResult check(const CodeObject& object, const Kernel& kernel, std::uint32_t dynamicLdsBytes);

 private:
  std::mutex mutex_;
  std::map<const Kernel*, std::uint32_t> leastLdsPassed_;
};

}  // namespace gcnkit
