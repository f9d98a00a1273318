#include <fmt/core.h>

#include <algorithm>

#include "check/colour.h"
#include "cli/commands.h"
#include "cli/launch/launch_options.h"
#include "cli/launch/run_report.h"
#include "cli/progress.h"
#include "harness/replay.h"
#include "support/files.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

// Runs a launch on one target after another, and keeps the first results for the others to agree with.
class Runs {
 public:
  Runs(const Launch& launch, const OutputPlan& plan, bool json) : launch_(launch), plan_(plan), json_(json) {}

  void runOn(std::size_t index) {
    const Build& build = launch_.builds[index];
    TargetReport report{
        .target = build.target, .built = build.object != nullptr, .unmetNeeds = build.unmetNeeds};
    const auto start = std::chrono::steady_clock::now();
    if (report.built) report.result = launch_.runOn(index);
    const bool quick = std::chrono::steady_clock::now() - start < Replay::kLongest;
    const bool ran = report.built && report.result.failure.empty();
    if (ran) examine(report);
    if (ran && launch_.devices.emulated() && (quick || !plan_.origins.empty())) findOrigins(index, report);
    addToGroup(report.target, json_ ? renderJson(report, launch_, plan_) : renderText(report, plan_));

    if (description_.empty()) description_ = report.result.description;
    if (!report.built && report.unmetNeeds.empty()) raise(kBadInput);
    if (!report.result.failure.empty() || report.result.checkerError) raise(kCheckerError);
    if (ran && ran_++ == 0) first_ = std::move(report);
  }

  void print() const {
    if (!json_) fmt::print("{}\n", description_);
    for (const auto& [text, targets] : groups_) {
      if (!json_)
        fmt::print("{} on {}\n", paint(stdout, Colour::Bold, listTargets(targets)), launch_.devices.name());
      fmt::print("{}", json_ ? text : indented(text));
    }
    if (json_ || ran_ < 2) return;
    const char* which = ran_ == launch_.builds.size() ? "" : " that ran";
    fmt::print("the {} targets{} {}\n", ran_, which,
               agree_ ? paint(stdout, Colour::Green, "agree") : paint(stdout, Colour::Red, "do not agree"));
  }

  void save() const {
    if (ran_ == 0) return;
    for (const auto& [slice, file] : plan_.saves) {
      writeFile(file, formatNpy(slice.copyFrom(first_.result.buffers[slice.argument])));
      if (!json_) fmt::print("saved {} from {} as {}\n", slice.text, first_.target.text(), file);
    }
  }

  int status() const { return status_; }

 private:
  // Targets of which there is the same to say.
  struct Group {
    std::string text;
    std::vector<TargetId> targets;
  };

  void addToGroup(const TargetId& target, std::string text) {
    const auto same = std::ranges::find(groups_, text, &Group::text);
    (same != groups_.end() ? *same : groups_.emplace_back(std::move(text))).targets.push_back(target);
  }

  void raise(int status) { status_ = std::max(status_, status); }

  void examine(TargetReport& report) {
    const std::vector<NpyArray>& buffers = report.result.buffers;
    report.shown = plan_.prints;
    for (const auto& [slice, expected] : plan_.expectations) {
      Differences differences = compare(slice, buffers[slice.argument], expected, plan_.tolerance);
      if (differences.count > 0) raise(kCheckerError);
      report.expectations.push_back({slice, expected.name, std::move(differences)});
    }
    const bool showChanges =
        plan_.prints.empty() && plan_.expectations.empty() && plan_.saves.empty() && plan_.origins.empty();
    for (std::size_t index = 0; index < buffers.size(); ++index) {
      const ArgumentValue& argument = launch_.arguments[index];
      if (argument.owner != index) continue;
      const Slice whole{argument.name, index, 0, buffers[index].count()};
      if (showChanges && buffers[index].bytes != argument.array.bytes) report.shown.push_back(whole);
      if (ran_ == 0) continue;
      Differences differences = compare(whole, buffers[index], first_.result.buffers[index], plan_.tolerance);
      if (differences.count == 0) continue;
      report.disagreements.push_back({whole, first_.target.text(), std::move(differences)});
      agree_ = false;
      raise(kCheckerError);
    }
  }

  // Of the elements that were asked for, and of the wrong ones that are shown.
  void findOrigins(std::size_t index, TargetReport& report) const {
    std::vector<BufferElement> watched;
    for (const Slice& slice : plan_.origins) {
      const NpyArray& buffer = report.result.buffers[slice.argument];
      for (std::size_t at = slice.first; at < slice.first + slice.count; ++at) {
        watched.push_back({slice.argument, at});
        report.origins.push_back({elementName(buffer, at), at, buffer.type.format(buffer.at(at)), {}});
      }
    }
    std::vector<std::string*> texts;
    texts.reserve(report.origins.size());
    for (Differences::Element& element : report.origins) texts.push_back(&element.origin);
    for (auto* comparisons : {&report.expectations, &report.disagreements}) {
      for (TargetReport::Comparison& comparison : *comparisons) {
        for (Differences::Element& element : comparison.differences.first) {
          watched.push_back({comparison.slice.argument, element.index});
          texts.push_back(&element.origin);
        }
      }
    }
    if (watched.empty()) return;
    const std::vector<std::string> origins = launch_.runOn(index, watched).origins;
    for (std::size_t at = 0; at < texts.size(); ++at) *texts[at] = origins[at];
  }

  const Launch& launch_;
  const OutputPlan& plan_;
  bool json_;
  std::vector<Group> groups_;
  std::string description_;
  TargetReport first_;
  std::size_t ran_ = 0;
  bool agree_ = true;
  int status_ = kFine;
};

class Run : public Command {
 public:
  void declare(Options& options) override {
    launch_.declare(options);
    outputs_.declare(options);
    options.example(
        "gcnkit run saxpy.s --arch all --grid 16 n=1000 a=2 x=range:1000 y=y.npy --expect y=sums.npy");
  }

  int run() override {
    const Launch launch = launch_.prepare();
    const OutputPlan plan = outputs_.plan(launch.arguments);
    if (!plan.origins.empty() && !launch.devices.emulated())
      throw InputError("only the emulator knows what stored an element; use --device emu");
    Runs runs(launch, plan, launch_.json());
    {
      Progress progress("running", launch.builds.size());
      for (std::size_t index = 0; index < launch.builds.size(); ++index, progress.advance())
        runs.runOn(index);
    }
    runs.print();
    runs.save();
    return runs.status();
  }

 private:
  LaunchOptions launch_;
  OutputOptions outputs_;
};

}  // namespace

std::unique_ptr<Command> runCommand() { return std::make_unique<Run>(); }

}  // namespace gcnkit::cli
