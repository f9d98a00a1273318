#include <fmt/core.h>

#include <cstdlib>

#include "cli/commands.h"
#include "cli/runtimes.h"
#include "hip/environment.h"
#include "object/assembler.h"
#include "object/clang.h"
#include "object/toolchain.h"
#include "target/availability.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

void row(std::string_view label, std::string_view text) { fmt::print("{:<10}{}\n", label, text); }

bool problem(std::string_view what, std::string_view fix) {
  row("", fmt::format("problem: {}", what.substr(0, what.find_last_not_of('\n') + 1)));
  row("", fmt::format("fix: {}", fix));
  return false;
}

// A real build proves the assembler, its AMDGPU back end and the linker at once.
bool checkToolchain() {
  row("clang", clangPath().string());
  try {
    const ScratchFolder scratch;
    const std::string version = runClang({"--version"}, scratch).messages;
    row("", version.substr(0, version.find('\n')));
    assemble(scratch.write("probe.s", "s_endpgm\n"), {.target = TargetId::parse(hip::kDefaultArch)});
    return true;
  } catch (const InputError& error) {
    return problem(error.what(), "install clang and lld 19 or newer, and name that clang in GCNKIT_CLANG");
  }
}

bool checkMacros() {
  row("macros", macroFolder().string());
  return std::filesystem::exists(macroFolder() / "gcnkit.inc") ||
         problem("gcnkit.inc is not there", "install gcnkit again, or restore the macros folder");
}

bool checkEmulator() {
  setenv(hip::kArchVariable, "all", 1);
  const HipRuntime emulator = probeEmulator();
  row("emulator", emulator.library.string());
  if (emulator.devices.empty()) return problem(emulator.problem, emulator.fix);
  std::string targets;
  for (const HipDevice& device : emulator.devices) targets += (targets.empty() ? "" : " ") + device.targetId;
  row("", targets);
  for (const Target& target : allTargets()) {
    if (!isAvailable(target)) row("", unavailableMessage(target));
  }
  return true;
}

// Having no card is not a fault.
void showCards() {
  const HipRuntime rocm = probeRocm();
  row("ROCm", rocm.library.empty() ? "none" : rocm.library.string());
  for (const HipDevice& card : rocm.devices) row("card", fmt::format("{} ({})", card.name, card.targetId));
  if (!rocm.devices.empty()) return;
  row("card", "none: " + rocm.problem);
  row("", "fix: " + rocm.fix);
}

class Doctor : public Command {
 public:
  void declare(Options& options) override { options.example("gcnkit doctor"); }

  int run() override {
    const bool toolchain = checkToolchain();
    const bool macros = checkMacros();
    const bool emulator = checkEmulator();
    showCards();
    return toolchain && macros && emulator ? kFine : kBadInput;
  }
};

}  // namespace

std::unique_ptr<Command> doctorCommand() { return std::make_unique<Doctor>(); }

}  // namespace gcnkit::cli
