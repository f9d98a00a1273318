#include <fmt/core.h>
#include <llvm/Support/Parallel.h>

#include <algorithm>
#include <set>

#include "check/colour.h"
#include "cli/commands.h"
#include "cli/eval/answer.h"
#include "cli/input_file.h"
#include "cli/progress.h"
#include "cli/source_options.h"
#include "support/text.h"
#include "target/input_error.h"

namespace gcnkit::cli {
namespace {

// To the assembler `;` starts a comment, which in a snippet of one line would hide the rest without a word.
std::string linesOf(std::string text) {
  std::erase(text, '\r');
  if (text.find('\n') != std::string::npos) return text + '\n';
  std::string lines;
  for (std::string_view line : splitAt(text, ';')) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    lines.append(line) += '\n';
  }
  return lines;
}

class Eval : public Command {
 public:
  void declare(Options& options) override {
    options.required("SNIPPET", "", question_.text, "Instructions, on several lines or with ; between them");
    options.repeated("INPUTS", "PLACE=VALUES", question_.inputs,
                     "What registers and memory hold at the start");
    options.optional("--format", "hex|bin|u32|i32|f16|bf16|f32|f64", format_,
                     "How to show results (default: by the instruction)");
    options.repeated("--show", "PLACE[:TYPE]", question_.shown, "Show this, in place of all that changed");
    options.optional("--lanes", "LIST", lanes_, "Show only these lanes, as in 0-3,17");
    options.repeated("--mode", "KEY=VALUE", question_.modes, "Set MODE, as in round=zero or denorm32=flush");
    source_.declare(options);
    device_.declare(options, "A target, a comma list of them, or all (default: gfx942)",
                    "Print each group of targets, and each diagnostic, as a line of JSON");
    options.note(
        "An input is as in v0=lane*4, v1=1,2,3 (for the lanes in turn), v2:f16=[1.5,2], s[0:1]=-1, exec=0xff "
        "or\n"
        "buffer[64]=i. In the snippet, $vcc and $exec suit the wave size, $buffer is an address and $wait "
        "waits.");
    options.example("gcnkit eval 'v_mul_f32 v2, v0, v1' v0:f32=lane v1=0.5 --arch all");
  }

  int run() override {
    question_.text = linesOf(question_.text);
    if (!format_.empty()) question_.format = Format::parse(format_);
    const std::vector<CountRange> lanes = readRanges(lanes_, 63);
    if (lanes.empty())
      throw InputError(fmt::format("--lanes takes lanes from 0 to 63, as in 0-3,17, not '{}'", lanes_));
    const Devices devices(device_, device_.targets());
    const std::vector<Answer> groups = answers(devices);
    if (groups.size() == 1 && !groups.front().rejection.empty()) refuse(groups.front());

    bool failed = false;
    bool ran = false;
    for (const Answer& group : groups) {
      failed |= group.checkerError || !group.failure.empty();
      ran |= group.rejection.empty();
      if (device_.json()) {
        fmt::print("{}", renderJson(group, devices.name()));
        continue;
      }
      const std::string targets = paint(stdout, Colour::Bold, listTargets(group.targets));
      fmt::print("{}\n{}",
                 group.rejection.empty() ? fmt::format("{} on {}", targets, devices.name())
                                         : "rejected by " + targets,
                 indented(renderText(group, lanes)));
    }
    return !ran ? kBadInput : failed ? kCheckerError : kFine;
  }

 private:
  std::vector<Answer> answers(const Devices& devices) const {
    const std::vector<TargetId>& targets = devices.targets();
    std::vector<std::optional<Probe>> probes(targets.size());
    std::vector<std::string> rejections(targets.size());
    std::vector<Answer> groups;
    {
      const Progress progress("assembling");
      llvm::parallelFor(0, targets.size(), [&](std::size_t index) {
        try {
          probes[index].emplace(question_, source_.forTarget(targets[index]));
        } catch (const std::runtime_error& error) {
          rejections[index] = error.what();
        }
      });
    }
    std::set<std::string> printed;
    for (std::size_t index = 0; index < targets.size(); ++index) {
      devices.select(index);
      const std::optional<Probe>& probe = probes[index];
      Answer answer =
          probe ? answerOf(*probe, devices, question_.format) : Answer{.rejection = rejections[index]};
      answer.targets = {targets[index]};
      if (printed.insert(answer.messages).second) printMessages(answer.messages);
      if (std::ranges::none_of(groups, [&](Answer& group) { return group.absorb(answer); }))
        groups.push_back(answer);
    }
    return groups;
  }

  [[noreturn]] void refuse(const Answer& answer) const {
    std::vector<TargetId> others;
    if (answer.rejection.find(" on this GPU") != std::string::npos)
      others = targetsThatAssemble(question_.text);
    throw InputError(answer.rejection +
                     (others.empty() ? "" : "\n  note: the snippet assembles for " + listTargets(others)));
  }

  Question question_;
  std::string format_;
  std::string lanes_ = "0-63";
  SourceOptions source_;
  DeviceOptions device_;
};

}  // namespace

std::unique_ptr<Command> evalCommand() { return std::make_unique<Eval>(); }

}  // namespace gcnkit::cli
