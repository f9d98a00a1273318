#include <fmt/core.h>

#include <filesystem>

#include "check/colour.h"
#include "cli/bind/launcher.h"
#include "cli/builds.h"
#include "cli/commands.h"
#include "cli/input_file.h"
#include "cli/source_options.h"
#include "hip/environment.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

namespace fs = std::filesystem;

// A compiler takes seconds over the text of this much, and the header is several times as large.
constexpr std::size_t kMostMebibytes = 16;

void checkReplaceable(const fs::path& output) {
  std::error_code missing;
  if (!fs::exists(output, missing)) return;
  const std::vector<std::byte> old = readFile(output, 8 * kMostMebibytes);
  if (!old.empty() && !asText(old).starts_with(kLauncherMark)) {
    throw InputError(output.string() + " was not written by gcnkit bind; choose another output");
  }
}

class Bind : public Command {
 public:
  void declare(Options& options) override {
    options.repeated("FILE", "", files_, "Assembly source, a bundle, or a code object for each target");
    options.required("-o,--output", "FILE", output_, "The C++ header to write");
    options.optional("--arch", "TARGETS", arch_,
                     "Build source for a target, a comma list, or all (the default)");
    sourceOptions_.declare(options);
    options.example("gcnkit bind kernel.s -o kernel.h");
  }

  int run() override {
    if (files_.empty()) throw InputError("name a source file, or one or more code objects");
    checkReplaceable(output_);
    for (const std::string& path : files_) {
      const InputFile file(path);
      if (file.kind() == InputFile::Kind::Source) {
        addSource(path);
      } else if (!arch_.empty()) {
        throw InputError(fmt::format("--arch is for source, and {} is already built", path));
      } else {
        file.forEachObject({}, [&](const HeldObject& held) { add(held.parse(held.targets.front())); });
      }
    }
    writeFile(output_, writeLauncher(fs::path(output_).stem(), objects_));
    return kFine;
  }

 private:
  void addSource(const std::string& file) {
    const bool all = arch_.empty() || arch_ == "all";
    std::vector<AssemblyOptions> options;
    for (const TargetId& target : hip::parseTargets(all ? "all" : arch_))
      options.push_back(sourceOptions_.forTarget(target));
    for (const Build& build : assembleEach(file, options)) {
      if (!build.unmetNeeds.empty()) {
        if (!all)
          throw InputError(fmt::format("{} {}, which {} lacks", file, build.unmetNeeds, build.target.text()));
      } else if (!build.object) {
        throw InputError(fmt::format("{}  note: building for {}; --arch chooses the targets", build.messages,
                                     build.target.text()));
      } else {
        printMessages(build.messages);
        add(build.object);
      }
    }
  }

  void add(std::shared_ptr<const CodeObject> object) {
    totalBytes_ += object->bytes().size();
    if (totalBytes_ > kMostMebibytes << 20) {
      throw InputError(fmt::format("a launcher holds at most {} MiB of code objects", kMostMebibytes));
    }
    objects_.push_back(std::move(object));
  }

  std::vector<std::string> files_;
  std::string output_;
  std::string arch_;
  SourceOptions sourceOptions_;
  CodeObjects objects_;
  std::size_t totalBytes_ = 0;
};

}  // namespace

std::unique_ptr<Command> bindCommand() { return std::make_unique<Bind>(); }

}  // namespace gcnkit::cli
