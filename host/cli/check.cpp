#include "check/check.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Parallel.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "check/colour.h"
#include "cli/builds.h"
#include "cli/commands.h"
#include "cli/input_file.h"
#include "cli/progress.h"
#include "cli/source_options.h"
#include "hip/environment.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

class Check : public Command {
 public:
  void declare(Options& options) override {
    options.required("FILE", "", files_,
                     "Assembly sources, code objects, bundles, or HIP programs or libraries");
    options.optional("--arch", "TARGETS", arch_, "A target such as gfx90a:xnack-, a comma list, or all");
    options.repeated("--kernel", "NAME", kernels_, "Check only this kernel");
    options.optional("--dynamic-lds", "BYTES", dynamicLds_, "The LDS that a launch adds to what is declared");
    options.optional("--allow", "RULES", allowed_, "A comma list of rules to waive everywhere");
    options.flag("--pedantic", options_.pedantic,
                 "List every warning, and waits and nops that are stronger than needed");
    options.flag("--json", json_, "Print each report to standard output as a line of JSON");
    options.flag("--sarif", sarif_, "Print the reports to standard output as SARIF");
    sourceOptions_.declare(options);
    options.example("gcnkit check kernel.s --arch all");
  }

  int run() override {
    if (json_ && sarif_) throw InputError("choose one of --json and --sarif");
    if (!dynamicLds_.empty() && !llvm::to_integer(dynamicLds_, options_.dynamicLdsBytes.emplace(), 10)) {
      throw InputError(fmt::format("--dynamic-lds takes a number of bytes, not '{}'", dynamicLds_));
    }
    if (!arch_.empty()) targets_ = hip::parseTargets(arch_);
    if (!allowed_.empty()) setenv(kAllowVariable, allowed_.c_str(), 1);
    checkAllowedRules();
    for (const std::string& file : files_) {
      file_ = file;
      const std::size_t before = kernelsSeen_;
      checkFile();
      printNewReports();
      if (kernelsSeen_ == before)
        throw InputError(fmt::format("{} has no kernel{}", file_, arch_.empty() ? "" : " for " + arch_));
    }
    for (const std::string& name : kernels_) requireKernel(name);

    if (sarif_) fmt::print("{}", renderSarif(reports_));
    const std::size_t errors = std::ranges::count(reports_, Severity::Error, &Diagnostic::severity);
    if (!json_ && !sarif_) {
      fmt::print("{} and {} in {} of {}{}\n", counted(errors, "error"),
                 counted(reports_.size() - errors, "warning"), counted(instructions_, "instruction"),
                 counted(kernelCount_, "kernel"), targetsSeen_.size() > 1 ? ", over all targets" : "");
    }
    return errors == 0 ? kFine : kCheckerError;
  }

 private:
  void requireKernel(const std::string& name) const {
    if (kernelNames_.contains(name)) return;
    throw InputError(fmt::format("{} has no kernel '{}'; it has {}", files_.size() == 1 ? file_ : "the input",
                                 name, listed({kernelNames_.begin(), kernelNames_.end()})));
  }

  void checkFile() {
    const InputFile file(file_);
    if (file.kind() == InputFile::Kind::Source) return checkSource(file);
    const Progress progress("checking");
    file.forEachObject(targets_, [&](const HeldObject& held) {
      const bool alone = file.kind() == InputFile::Kind::CodeObject;
      // Generic code is read as for the first target that it runs on.
      checkObject(*held.parse(held.targets.front()),
                  alone ? "" : fmt::format("in {}, for {}", held.name, held.builtFor));
      printNewReports();
    });
  }

  void checkSource(const InputFile& file) {
    std::vector<TargetId> targets = targets_;
    if (targets.empty()) {
      const std::optional<TargetId> declared = file.declaredTarget();
      if (!declared) throw InputError(file_ + " has no .amdgcn_target; choose a target with --arch");
      targets.push_back(*declared);
    }
    std::vector<AssemblyOptions> options;
    options.reserve(targets.size());
    for (const TargetId& target : targets) options.push_back(sourceOptions_.forTarget(target));
    for (const Build& build : assembleEach(file_, options)) {
      const std::string target = build.target.text();
      if (!build.unmetNeeds.empty()) {
        fmt::print(stderr, "gcnkit: note: {} is not checked for {}: it {}\n", file_, target,
                   build.unmetNeeds);
      } else if (build.object) {
        printMessages(build.messages);
        checkObject(*build.object, targets.size() > 1 ? "for " + target : "");
      } else {
        printNewReports();
        const std::string messages = llvm::StringRef(build.messages).rtrim().str();
        throw InputError(targets.size() > 1 ? fmt::format("{}\n  note: for {}", messages, target) : messages);
      }
    }
  }

  // `context` tells this object's reports from those of the others.
  void checkObject(const CodeObject& object, const std::string& context) {
    std::vector<const Kernel*> chosen;
    for (const Kernel& kernel : object.kernels()) {
      if (!kernels_.empty()) kernelNames_.insert(kernel.name);
      if (kernels_.empty() || std::ranges::count(kernels_, kernel.name) != 0) chosen.push_back(&kernel);
    }
    kernelsSeen_ += object.kernels().size();
    targetsSeen_.insert(object.targetId().target);
    std::vector<CheckResult> results(chosen.size());
    llvm::parallelFor(0, chosen.size(), [&](std::size_t index) {
      results[index] = checkKernel(object, *chosen[index], options_);
    });
    kernelCount_ += chosen.size();
    for (CheckResult& result : results) {
      instructions_ += result.instructions;
      for (Diagnostic& diagnostic : result.diagnostics) report(std::move(diagnostic), context);
    }
  }

  // Kernels share functions, and targets share source, so the same report can come again.
  void report(Diagnostic diagnostic, const std::string& context) {
    const auto [entry, isNew] = indexByText_.try_emplace(render(diagnostic), reports_.size());
    if (isNew) {
      if (!context.empty()) diagnostic.notes.push_back({.message = context});
      reports_.push_back(std::move(diagnostic));
    } else if (entry->second >= printed_ && !context.empty()) {
      std::string& contexts = reports_[entry->second].notes.back().message;
      if (!contexts.ends_with(context)) contexts += ", " + context;
    }
  }

  void printNewReports() {
    for (; printed_ < reports_.size(); ++printed_) {
      if (json_) fmt::print("{}", renderJson(reports_[printed_]));
      if (!json_ && !sarif_) printMessages(render(reports_[printed_]));
    }
  }

  std::vector<std::string> files_;
  std::string arch_;
  std::string dynamicLds_;
  std::string allowed_;
  std::vector<std::string> kernels_;
  bool json_ = false;
  bool sarif_ = false;
  SourceOptions sourceOptions_;
  CheckOptions options_;
  std::vector<TargetId> targets_;

  std::vector<Diagnostic> reports_;
  std::size_t printed_ = 0;
  std::map<std::string, std::size_t> indexByText_;
  std::string file_;                   // that is being checked
  std::set<std::string> kernelNames_;  // kept only for --kernel
  std::set<const Target*> targetsSeen_;
  std::size_t kernelsSeen_ = 0;
  std::size_t kernelCount_ = 0;  // of those that were checked
  std::size_t instructions_ = 0;
};

}  // namespace

std::unique_ptr<Command> checkCommand() { return std::make_unique<Check>(); }

}  // namespace gcnkit::cli
