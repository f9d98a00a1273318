#include "cli/launch/devices.h"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "cli/input_file.h"
#include "cli/launch/hip_calls.h"
#include "harness/hip_call.h"
#include "hip/environment.h"
#include "hip/queries.h"
#include "target/input_error.h"

namespace gcnkit::cli {

Devices::Devices(const DeviceOptions& options, const std::vector<TargetId>& targets,
                 const std::vector<TargetId>& defaults)
    : targets_(targets) {
  options.exportSettings();
  if (std::optional<HipRuntime> rocm = options.chooseCard(targets)) {
    runtime_ = std::move(*rocm);
    emulated_ = false;
    if (targets_.size() != 1) targets_ = {TargetId::parse(runtime_.devices.front().targetId)};
  } else {
    if (targets_.empty()) targets_ = defaults.empty() ? hip::targetsFromEnvironment() : defaults;
    std::string list = listTargets(targets_);
    std::erase(list, ' ');
    setenv(hip::kArchVariable, list.c_str(), 1);
    unsetenv(hip::kErrorFileVariable);  // these errors are this command's, and not an outer exec's
    runtime_ = probeEmulator();
    if (runtime_.devices.empty()) {
      throw InputError(
          fmt::format("the emulator does not start: {}\n  fix: {}", runtime_.problem, runtime_.fix));
    }
  }
  forwardHipCallsTo(runtime_.handle);
}

std::string Devices::name() const {
  const std::string& device = runtime_.devices.front().name;
  if (!emulated_) return device;
  // In brackets after its target, the emulator's name says which engine and checks it has, if not the usual.
  const std::size_t comma = device.find(", ");
  return comma == std::string::npos ? "the emulator" : "the emulator (" + device.substr(comma + 2);
}

void Devices::select(std::size_t index) const {
  hipCall(hipSetDevice(static_cast<int>(index)), "hipSetDevice");
}

bool Devices::takeCheckerError() const {
  if (!emulated_) return false;
  const std::size_t errors = GCNKIT_FIND(runtime_.handle, gcnkitCheckerErrors)();
  return std::exchange(errorsSeen_, errors) != errors;
}

}  // namespace gcnkit::cli
