#pragma once

#include <map>
#include <mutex>

#include "check/check.h"

namespace gcnkit {

// Checks the kernels of one code object before they are launched. Several threads may use it.
class LaunchGate {
 public:
  // A kernel with errors gives them at each launch. One that has passed is checked again only for less
  // dynamic LDS than it has had, and its warnings are given once.
  CheckResult check(const CodeObject& object, const Kernel& kernel, std::uint32_t dynamicLdsBytes);

 private:
  std::mutex mutex_;
  std::map<const Kernel*, std::uint32_t> leastLdsPassed_;
  std::map<std::pair<const Kernel*, std::uint32_t>, CheckResult> failed_;
};

}  // namespace gcnkit
