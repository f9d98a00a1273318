#include "cli/profile/profile.h"

#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/launch/launch_options.h"
#include "cli/progress.h"
#include "hip/queries.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

using Counts = std::vector<InstructionCounts>;

void receive(const InstructionCounts* counts, std::size_t size, void* kept) {
  static_cast<Counts*>(kept)->assign(counts, counts + size);
}

class ProfileCommand : public Command {
 public:
  void declare(Options& options) override {
    launch_.declare(options);
    options.optional("--html", "FILE.html", page_, "Also write a page with the annotated source and charts");
    options.example(
        "gcnkit profile saxpy.s --grid 16 n=1000 a=2 x=range:1000 y=zeros:1000 --html saxpy.html");
  }

  int run() override {
    if (!page_.empty() && !page_.ends_with(".html") && !page_.ends_with(".htm"))
      throw InputError(fmt::format("--html writes a .html file, not {}", page_));
    const Launch launch = launch_.prepare();
    if (!launch.devices.emulated())
      throw InputError("only the emulator can profile a kernel; use --device emu");
    GCNKIT_FIND(launch.devices.runtime().handle, gcnkitProfile)(receive, &counts_);
    {
      Progress progress("profiling", launch.builds.size());
      for (std::size_t index = 0; index < launch.builds.size(); ++index, progress.advance())
        runOn(launch, index);
    }
    if (profiles_.empty()) return status_;
    if (!launch_.json()) fmt::print("{}\n", profiles_.front().launch);
    for (const Profile& profile : profiles_) {
      const char* gap = launch_.json() || &profile == profiles_.data() ? "" : "\n";
      fmt::print("{}{}", gap, launch_.json() ? renderJson(profile) : renderText(profile));
    }
    if (!page_.empty()) writeFile(page_, renderPage(profiles_));
    return status_;
  }

 private:
  void runOn(const Launch& launch, std::size_t index) {
    const Build& build = launch.builds[index];
    if (!build.object) {
      fmt::print(stderr, "gcnkit: note: leaving out {}: the kernel {}\n", build.target.text(),
                 build.unmetNeeds.empty() ? "does not build" : build.unmetNeeds);
      if (build.unmetNeeds.empty()) status_ = kBadInput;
      return;
    }
    const LaunchResult result = launch.runOn(index);
    if (result.checkerError || !result.failure.empty()) status_ = std::max<int>(status_, kCheckerError);
    if (!result.failure.empty()) {
      fmt::print(stderr, "gcnkit: error: on {}, {}\n", build.target.text(), result.failure);
      return;
    }
    profiles_.push_back(
        makeProfile(*build.object, chooseKernel(*build.object, launch.kernel), launch.grid, counts_));
    profiles_.back().device = launch.devices.name();
    profiles_.back().launch = result.description;
  }

  LaunchOptions launch_;
  std::string page_;
  Counts counts_;
  std::vector<Profile> profiles_;
  int status_ = kFine;
};

}  // namespace

std::unique_ptr<Command> profileCommand() { return std::make_unique<ProfileCommand>(); }

}  // namespace gcnkit::cli
