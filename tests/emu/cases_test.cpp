// Runs the kernels in cases/ on every target. docs/run-time-checks.md gives their format.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "case_kernels.h"
#include "check/verdict.h"

namespace gcnkit::test {
namespace {

using emu::LaunchResult;

// The waves of a second group run in gangs, and must give the first one's reports again.
void expectDoubled(LaunchResult oneGroup, LaunchResult twoGroups) {
  const bool races = std::ranges::count(oneGroup.diagnostics, "lds-race", &Diagnostic::rule) != 0;
  for (LaunchResult* result : {&oneGroup, &twoGroups}) {
    // One is about the launch, and what a racing load finds depends on the order of the waves.
    std::erase_if(result->diagnostics, [&](const Diagnostic& diagnostic) {
      return diagnostic.rule == "group-size" || (races && diagnostic.rule == "unwritten");
    });
  }
  for (Diagnostic& diagnostic : oneGroup.diagnostics) diagnostic.count *= 2;
  EXPECT_EQ(summaryOf(twoGroups), summaryOf(oneGroup));
}

// A case marks the line that calls one of the prelude's macros.
void keepOutermostLines(Diagnostic& diagnostic) {
  const auto trim = [](std::optional<SourcePlace>& place) {
    if (place && !place->lines.empty()) place->lines = {place->lines.back()};
  };
  trim(diagnostic.place);
  for (Note& note : diagnostic.notes) trim(note.place);
}

void runBatch(const AssemblyOptions& options, unsigned waveSize, bool compiled = false) {
  static const std::vector<Case> all = readCaseFolder(kCaseFolder);
  const Target& target = *options.target.target;
  std::vector<Case> cases;
  for (const Case& one : all) {
    if (selects(one.targets, target) && one.options.contains("compiled") == compiled) cases.push_back(one);
  }
  CaseKernels kernels(cases, options, waveSize, compiled);

  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Case& one = cases[index];
#if __has_feature(thread_sanitizer)  // which takes the addresses where buffers would cross a multiple of 4
                                     // GiB
    if (one.title == "a carry is dropped" || one.title == "a borrow is dropped") continue;
#endif
    SCOPED_TRACE(fmt::format("{} in wave{}", one.title, waveSize));
    LaunchResult result = kernels.run(index, one, emu::Checks::All);
    std::ranges::for_each(result.diagnostics, keepOutermostLines);
    Verdict(one, kernels.headingLine(index), result.diagnostics).expectOn(target);
    const bool stops = one.options.contains("stops");
    EXPECT_EQ(result.outcome != emu::Outcome::Done, stops);

    const LaunchResult bounds = kernels.run(index, one, emu::Checks::Bounds);
    EXPECT_EQ(bounds.diagnostics.size(), stops ? 1 : 0) << "with only the bounds checked";
    EXPECT_EQ(bounds.instructions, result.instructions);

    Follower follower;
    const LaunchResult followed = kernels.run(index, one, emu::Checks::All, &follower);
    EXPECT_EQ(summaryOf(followed), summaryOf(result));
    EXPECT_TRUE(stops || follower.instructions == result.instructions);

    if (stops || numberOf(one, "groups", 1) != 1 || one.options.contains("global-races")) continue;
    Case twice = one;
    twice.options.insert("groups=2");
    expectDoubled(result, kernels.run(index, twice, emu::Checks::All));
  }
}

class RunTimeCases : public testing::TestWithParam<const Target*> {};

TEST_P(RunTimeCases, GiveWhatIsMarkedAndNothingElse) {
  const Target& target = *GetParam();
  runBatch({.target = {.target = &target}}, target.defaultWaveSize());
  if (target.has(Feature::Wave32)) runBatch({.target = {.target = &target}, .wave64 = true}, 64);
}

TEST(CompiledCases, GiveWhatIsMarkedAndNothingElse) {
  runBatch({.target = TargetId::parse("gfx906")}, 64, true);
}

INSTANTIATE_TEST_SUITE_P(On, RunTimeCases, testing::ValuesIn(everyTarget()),
                         [](const auto& info) { return std::string(info.param->name); });

}  // namespace
}  // namespace gcnkit::test
