#include <fmt/core.h>

#include "cli/commands.h"
#include "hip/environment.h"
#include "object/needs.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

class Targets : public Command {
 public:
  void declare(Options& options) override {
    options.optional("FILE", "", source_, "Leave out the targets that lack what this source needs");
    options.optional("--arch", "TARGETS", arch_, "Choose among a comma list of targets (default: all)");
    options.example("gcnkit targets kernel.s");
  }

  int run() override {
    std::string lines, unmet;
    for (const TargetId& target : hip::parseTargets(arch_)) {
      if (!source_.empty()) unmet = unmetNeeds(source_, *target.target);
      if (unmet.empty()) lines += target.text() + "\n";
    }
    if (lines.empty())
      throw InputError(
          fmt::format("{} {}, and no target among '{}' has all that it needs", source_, unmet, arch_));
    fmt::print("{}", lines);
    return kFine;
  }

 private:
  std::string source_;
  std::string arch_ = "all";
};

}  // namespace

std::unique_ptr<Command> targetsCommand() { return std::make_unique<Targets>(); }

}  // namespace gcnkit::cli
