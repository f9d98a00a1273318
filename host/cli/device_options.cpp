#include "cli/device_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "cli/input_file.h"
#include "hip/environment.h"
#include "object/bundle.h"
#include "target/input_error.h"

namespace gcnkit::cli {

void DeviceOptions::declare(Options& options, const char* archHelp, const char* jsonHelp) {
  options.optional("--arch", "TARGET", arch_, archHelp);
  options.optional("--device", "emu|gpu|auto", device_,
                   "The emulator (default), a card, or a card if one fits");
  options.flag("--json", json_, jsonHelp);
  for (std::size_t at = 0; at < settings_.size(); ++at) {
    const auto& [option, variable, valueName, help] = hip::kSettings[at];
    valueName != nullptr ? options.optional(option, valueName, settings_[at].value, help)
                         : options.flag(option, settings_[at].flag, help);
  }
}

void DeviceOptions::exportSettings() const {
  if (device_ != "emu" && device_ != "gpu" && device_ != "auto") {
    throw InputError(fmt::format("--device must be emu, gpu or auto, not '{}'", device_));
  }
  const auto setIfGiven = [](const char* name, const std::string& value) {
    if (!value.empty()) setenv(name, value.c_str(), 1);
  };
  setIfGiven(hip::kArchVariable, arch_);
  setIfGiven(hip::kJsonVariable, json_ ? "1" : "");
  for (std::size_t at = 0; at < settings_.size(); ++at)
    setIfGiven(hip::kSettings[at].variable, settings_[at].flag ? "1" : settings_[at].value);
  // Read as the runtime will, so that a bad value is refused before anything starts.
  hip::targetsFromEnvironment();
  hip::settingsFromEnvironment();
  hip::traceFromEnvironment();
}

std::vector<TargetId> DeviceOptions::targets() const {
  return arch_.empty() ? std::vector<TargetId>() : hip::parseTargets(arch_);
}

bool DeviceOptions::fits(const HipDevice& card, std::span<const TargetId> targets) const {
  if (device_ == "gpu" && (targets.empty() || arch_ == "all")) return true;
  const std::optional<TargetId> id = knownTargetId(card.targetId);
  return id && std::ranges::all_of(targets, [&](const TargetId& target) { return target.runsOn(*id); });
}

std::optional<HipRuntime> DeviceOptions::chooseCard(std::span<const TargetId> targets) const {
  if (hip::traceFromEnvironment() && device_ == "gpu")
    throw InputError("only the emulator can trace a kernel");
  if (device_ == "emu" || hip::traceFromEnvironment()) return std::nullopt;
  HipRuntime rocm = probeRocm();
  if (!rocm.devices.empty() && fits(rocm.devices.front(), targets)) return rocm;
  if (device_ == "auto") return std::nullopt;
  if (rocm.devices.empty()) {
    throw InputError(
        fmt::format("no usable AMD card: {}\n  fix: {}; or use the emulator", rocm.problem, rocm.fix));
  }
  throw InputError(fmt::format("the target is {}, but the card is {}", listTargets(targets),
                               rocm.devices.front().targetId));
}

}  // namespace gcnkit::cli
