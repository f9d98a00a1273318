#include <fmt/core.h>

#include <filesystem>

#include "check/colour.h"
#include "cli/commands.h"
#include "cli/source_options.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

namespace fs = std::filesystem;

void checkOutput(const fs::path& output, const fs::path& source) {
  std::error_code missing;
  if (!fs::exists(output, missing) || output == "/dev/null") return;
  const fs::path extension = output.extension();
  if (fs::equivalent(output, source, missing) || extension == ".s" || extension == ".S" ||
      extension == ".inc") {
    throw InputError(fmt::format("{} is a source file; choose another output", output.string()));
  }
  if (!fs::is_regular_file(output)) {
    throw InputError(fmt::format("cannot write {}: it is not a regular file", output.string()));
  }
}

// As Make and Ninja read it.
std::string dependencyRule(const std::string& output, const std::vector<fs::path>& inputs) {
  const auto escaped = [](const std::string& path) {
    std::string word;
    for (const char letter : path) {
      if (letter == '\n') throw InputError("a dependency file cannot name a path that holds a line break");
      word += letter == '$' ? "$" : letter == ' ' || letter == '#' ? "\\" : "";
      word += letter;
    }
    return word;
  };
  std::string rule = escaped(output) + ":", gone;
  for (const fs::path& input : inputs) {
    rule += " \\\n  " + escaped(input);
    gone += escaped(input) + ":\n";  // so that Make goes on when the file has been removed
  }
  return rule + "\n" + gone;
}

class BuildCommand : public Command {
 public:
  void declare(Options& options) override {
    options.required("FILE", "", source_, "Assembly source");
    options.required("--arch", "TARGET", arch_, "A target, such as gfx942 or gfx90a:xnack-");
    options.required("-o,--output", "FILE", output_, "The code object to write");
    options.optional("--depfile", "FILE", depfile_,
                     "Also write the files that it depends on, as a rule for Make");
    sourceOptions_.declare(options);
    options.example("gcnkit build kernel.s --arch gfx90a:xnack- -o kernel.hsaco");
  }

  int run() override {
    if (arch_ == "all" || arch_.find(',') != std::string::npos)
      throw InputError("a code object is for one target; `gcnkit check` and `gcnkit bind` take several");
    const AssemblyOptions options = sourceOptions_.forTarget(TargetId::parse(arch_));
    checkOutput(output_, source_);
    if (!depfile_.empty()) checkOutput(depfile_, source_);
    const Assembled assembled = assemble(source_, options);
    printMessages(assembled.warnings);
    if (!depfile_.empty()) writeFile(depfile_, dependencyRule(output_, assembled.inputs));
    writeFile(output_, asText(assembled.codeObject));
    return kFine;
  }

 private:
  std::string source_;
  std::string arch_;
  std::string output_;
  std::string depfile_;
  SourceOptions sourceOptions_;
};

}  // namespace

std::unique_ptr<Command> buildCommand() { return std::make_unique<BuildCommand>(); }

}  // namespace gcnkit::cli
