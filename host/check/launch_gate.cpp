#include "check/launch_gate.h"

namespace gcnkit {

CheckResult LaunchGate::check(const CodeObject& object, const Kernel& kernel, std::uint32_t dynamicLdsBytes) {
  const std::lock_guard lock(mutex_);
  const auto passed = leastLdsPassed_.find(&kernel);
  const bool hasPassed = passed != leastLdsPassed_.end();
  if (hasPassed && passed->second <= dynamicLdsBytes) return {};
  if (const auto known = failed_.find({&kernel, dynamicLdsBytes}); known != failed_.end())
    return known->second;

  CheckResult result = checkKernel(object, kernel, {.dynamicLdsBytes = dynamicLdsBytes});
  if (hasPassed) {
    std::erase_if(result.diagnostics, [](const Diagnostic& one) { return one.severity != Severity::Error; });
  }
  if (result.hasErrors()) {
    failed_[{&kernel, dynamicLdsBytes}] = result;
  } else {
    leastLdsPassed_[&kernel] = dynamicLdsBytes;
  }
  return result;
}

}  // namespace gcnkit
