#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "cli/commands.h"
#include "cli/process.h"
#include "cli/runtimes.h"
#include "hip/environment.h"
#include "object/clang.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

std::optional<TargetId> knownTarget(const HipDevice& card) {
  if (!findTarget(card.targetId.substr(0, card.targetId.find(':')))) return std::nullopt;
  return TargetId::parse(card.targetId);
}

class Exec : public Command {
 public:
  void declare(Options& options) override {
    options.optional("--arch", "TARGET", arch_, "A target, a comma list of them, or all (default: gfx942)");
    options.optional("--device", "emu|gpu|auto", device_,
                     "The emulator (default), a card, or a card if one fits");
    options.optional("--threads", "N", threads_, "Host threads for the emulator (default: one for each CPU)");
    options.optional("--checks", "all|bounds", checks_, "Which run-time checks are on (default: all)");
    options.optional("--max-instructions", "N", budget_, "Stop a workgroup after this many instructions");
    options.flag("--json", json_, "Print diagnostics as lines of JSON");
    options.afterDashes(program_, "The program comes last: gcnkit exec [OPTIONS] -- PROGRAM [ARGUMENTS]");
  }

  int run() override {
    if (program_.empty()) throw InputError("name a program: gcnkit exec [OPTIONS] -- PROGRAM [ARGUMENTS]");
    if (device_ != "emu" && device_ != "gpu" && device_ != "auto") {
      throw InputError(fmt::format("--device must be emu, gpu or auto, not '{}'", device_));
    }
    exportSettings();
    if (device_ != "emu") runOnCardIfFit();
    return runOnEmulator();
  }

 private:
  void exportSettings() const {
    const auto setIfGiven = [](const char* name, const std::string& value) {
      if (!value.empty()) setenv(name, value.c_str(), 1);
    };
    setIfGiven(hip::kArchVariable, arch_);
    setIfGiven(hip::kThreadsVariable, threads_);
    setIfGiven(hip::kChecksVariable, checks_);
    setIfGiven(hip::kBudgetVariable, budget_);
    setIfGiven(hip::kJsonVariable, json_ ? "1" : "");
    // Read as the runtime will, so that a bad value is refused before the program starts.
    hip::targetsFromEnvironment();
    hip::settingsFromEnvironment();
  }

  bool fits(const HipDevice& card) const {
    if (device_ == "gpu" && (arch_.empty() || arch_ == "all")) return true;
    const auto id = knownTarget(card);
    if (!id) return false;
    return arch_.empty() || std::ranges::all_of(hip::targetsFromEnvironment(),
                                                [&](const TargetId& t) { return t.runsOn(*id); });
  }

  void runOnCardIfFit() const {
    const HipRuntime rocm = probeRocm();
    if (!rocm.devices.empty() && fits(rocm.devices.front())) {
      useRocm(rocm);
      becomeProgram(program_);
    }
    if (device_ == "auto") return;
    if (rocm.devices.empty()) {
      throw InputError(
          fmt::format("no usable AMD card: {}\n  fix: {}; or use the emulator", rocm.problem, rocm.fix));
    }
    throw InputError(fmt::format("--arch is {}, but the card is {}", arch_, rocm.devices.front().targetId));
  }

  int runOnEmulator() const {
    useEmulator();
    int waitStatus = 0;
    {
      // A file, because it reaches child processes whose parents close descriptors.
      const ScratchFolder scratch;
      const std::filesystem::path errors = std::filesystem::absolute(scratch.write("errors", ""));
      setenv(hip::kErrorFileVariable, errors.c_str(), 1);
      waitStatus = superviseProgram(program_);
      if (std::error_code gone; !std::filesystem::is_empty(errors, gone) && !gone) return kCheckerError;
    }
    return mirror(waitStatus);
  }

  std::string arch_;
  std::string device_ = "emu";
  std::string threads_;
  std::string checks_;
  std::string budget_;
  bool json_ = false;
  std::vector<std::string> program_;
};

}  // namespace

std::unique_ptr<Command> execCommand() { return std::make_unique<Exec>(); }

}  // namespace gcnkit::cli
