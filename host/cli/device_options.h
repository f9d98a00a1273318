#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command_line.h"
#include "cli/runtimes.h"
#include "hip/settings.h"
#include "target/target.h"

namespace gcnkit::cli {

// The options of every command that runs kernels. All of these throw InputError.
class DeviceOptions {
 public:
  void declare(Options& options, const char* archHelp, const char* jsonHelp);

  // Puts the options in the environment, where the emulator's runtime reads them.
  void exportSettings() const;
  // ROCm's runtime, if its first card is the device to use for these targets. No targets means any.
  std::optional<HipRuntime> chooseCard(std::span<const TargetId> targets) const;

  // What --arch names; empty without it.
  std::vector<TargetId> targets() const;
  bool json() const { return json_; }

 private:
  bool fits(const HipDevice& card, std::span<const TargetId> targets) const;

  std::string arch_;
  std::string device_ = "emu";
  bool json_ = false;
  struct Given {
    std::string value;
    bool flag = false;
  };
  std::array<Given, std::size(hip::kSettings)> settings_;
};

}  // namespace gcnkit::cli
