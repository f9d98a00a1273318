#include "cli/device_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "hip/environment.h"
#include "hip/trace_settings.h"
#include "target/input_error.h"

namespace gcnkit::cli {

void DeviceOptions::declare(Options& options, const char* archHelp, const char* jsonHelp) {
  options.optional("--arch", "TARGET", arch_, archHelp);
  options.optional("--device", "emu|gpu|auto", device_,
                   "The emulator (default), a card, or a card if one fits");
  options.optional("--threads", "N", threads_, "Host threads for the emulator (default: one for each CPU)");
  options.optional("--checks", "all|bounds", checks_, "Which run-time checks are on (default: all)");
  options.optional("--engine", "interp|native|cuda", engine_,
                   "Interpret kernels, or compile them for the CPU or an NVIDIA card");
  options.flag("--global-races", globalRaces_, "Also look for races between workgroups (slow)");
  options.optional("--max-instructions", "N", budget_, "Stop a workgroup after this many instructions");
  options.optional("--allow", "RULES", allowed_, "A comma list of checker rules to waive everywhere");
  options.flag("--json", json_, jsonHelp);
  trace_.declare(options);
}

void DeviceOptions::exportSettings() const {
  if (device_ != "emu" && device_ != "gpu" && device_ != "auto") {
    throw InputError(fmt::format("--device must be emu, gpu or auto, not '{}'", device_));
  }
  const auto setIfGiven = [](const char* name, const std::string& value) {
    if (!value.empty()) setenv(name, value.c_str(), 1);
  };
  setIfGiven(hip::kArchVariable, arch_);
  setIfGiven(hip::kThreadsVariable, threads_);
  setIfGiven(hip::kChecksVariable, checks_);
  setIfGiven(hip::kEngineVariable, engine_);
  setIfGiven(hip::kGlobalRacesVariable, globalRaces_ ? "1" : "");
  setIfGiven(hip::kBudgetVariable, budget_);
  setIfGiven(kAllowVariable, allowed_);
  setIfGiven(hip::kJsonVariable, json_ ? "1" : "");
  trace_.exportSettings();
  // Read as the runtime will, so that a bad value is refused before anything starts.
  hip::targetsFromEnvironment();
  hip::settingsFromEnvironment();
}

std::vector<TargetId> DeviceOptions::targets() const {
  return arch_.empty() ? std::vector<TargetId>() : hip::parseTargets(arch_);
}

bool DeviceOptions::fits(const HipDevice& card, std::span<const TargetId> targets) const {
  if (device_ == "gpu" && (targets.empty() || arch_ == "all")) return true;
  if (!findTarget(card.targetId.substr(0, card.targetId.find(':')))) return false;
  const TargetId id = TargetId::parse(card.targetId);
  return std::ranges::all_of(targets, [&](const TargetId& target) { return target.runsOn(id); });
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

std::string listTargets(std::span<const TargetId> targets) {
  std::string list;
  for (const TargetId& target : targets) list += (list.empty() ? "" : ", ") + target.text();
  return list;
}

}  // namespace gcnkit::cli
