#include <cstdlib>

#include "cli/commands.h"
#include "cli/device_options.h"
#include "cli/process.h"
#include "cli/runtimes.h"
#include "hip/settings.h"
#include "support/scratch_folder.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

class Exec : public Command {
 public:
  void declare(Options& options) override {
    device_.declare(options, "A target, a comma list of them, or all (default: gfx942)",
                    "Print diagnostics as lines of JSON");
    options.afterDashes(program_, "The program comes last: gcnkit exec [OPTIONS] -- PROGRAM [ARGUMENTS]");
    options.example("gcnkit exec --arch gfx90a -- ./my_hip_program --its-option");
  }

  int run() override {
    if (program_.empty()) throw InputError("name a program: gcnkit exec [OPTIONS] -- PROGRAM [ARGUMENTS]");
    device_.exportSettings();
    if (const auto rocm = device_.chooseCard(device_.targets())) {
      useRocm(*rocm);
      becomeProgram(program_);
    }
    return runOnEmulator();
  }

 private:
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

  DeviceOptions device_;
  std::vector<std::string> program_;
};

}  // namespace

std::unique_ptr<Command> execCommand() { return std::make_unique<Exec>(); }

}  // namespace gcnkit::cli
