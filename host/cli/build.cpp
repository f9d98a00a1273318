#include <fmt/core.h>

#include <filesystem>

#include "cli/commands.h"
#include "cli/source_options.h"
#include "object/read_file.h"
#include "object/write_file.h"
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

class Build : public Command {
 public:
  void declare(Options& options) override {
    options.required("FILE", "", source_, "Assembly source");
    options.required("--arch", "TARGET", arch_, "A target, such as gfx942 or gfx90a:xnack-");
    options.required("-o,--output", "FILE", output_, "The code object to write");
    sourceOptions_.declare(options);
    options.example("gcnkit build kernel.s --arch gfx90a:xnack- -o kernel.hsaco");
  }

  int run() override {
    const AssemblyOptions options = sourceOptions_.forTarget(TargetId::parse(arch_));
    checkOutput(output_, source_);
    const Assembled assembled = assemble(source_, options);
    fmt::print(stderr, "{}", assembled.warnings);
    if (output_ != "/dev/null") writeFile(output_, asText(assembled.codeObject));
    return kFine;
  }

 private:
  std::string source_;
  std::string arch_;
  std::string output_;
  SourceOptions sourceOptions_;
};

}  // namespace

std::unique_ptr<Command> buildCommand() { return std::make_unique<Build>(); }

}  // namespace gcnkit::cli
