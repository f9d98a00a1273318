// A proof only saves work: with it, a kernel gets the reports that it gets an instruction at a time.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "case_kernels.h"
#include "random_kernel.h"

namespace gcnkit::test {
namespace {

// What a racing load finds depends on the order of the waves, and an observer changes that.
std::vector<std::string> reportsOf(const emu::LaunchResult& result) {
  const auto isRace = [](const Diagnostic& diagnostic) { return diagnostic.rule.starts_with("lds-"); };
  if (std::ranges::any_of(result.diagnostics, isRace)) return {"a race"};
  return summaryOf(result);
}

void expectSameReports(const char* target, unsigned waveSize, RandomKernel::Theme theme, bool compiled) {
  constexpr unsigned kKernels = 150;
  const unsigned firstSeed =
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * kKernels : 0;
  std::vector<Case> cases;
  cases.reserve(kKernels);
  for (unsigned seed = firstSeed; seed < firstSeed + kKernels; ++seed) {
    cases.push_back({.options = {"groups=3"},
                     .body = RandomKernel(seed, waveSize, theme).lines,
                     .descriptor = {{".amdhsa_private_segment_fixed_size", "8"}}});
  }
  CaseKernels kernels(cases, {.target = TargetId::parse(target)}, waveSize, compiled);
  unsigned reported = 0;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    Follower follower;
    const auto expected = reportsOf(kernels.run(index, cases[index], emu::Checks::All, &follower));
    ASSERT_EQ(reportsOf(kernels.run(index, cases[index], emu::Checks::All)), expected)
        << fmt::format("{}", fmt::join(cases[index].body, "\n"));
    reported += !expected.empty();
  }
  EXPECT_GT(reported, kKernels / 10);
  EXPECT_LT(reported, kKernels - kKernels / 10);
}

TEST(Proofs, HideNoUnsetRegister) {
  expectSameReports("gfx906", 64, RandomKernel::Theme::Registers, true);
  expectSameReports("gfx1100", 32, RandomKernel::Theme::Registers, false);
}

TEST(Proofs, HideNoFaultInLdsThatOnlyLaterGroupsHave) {
  expectSameReports("gfx942", 64, RandomKernel::Theme::Lds, false);
  expectSameReports("gfx1201", 32, RandomKernel::Theme::Lds, false);
}

}  // namespace
}  // namespace gcnkit::test
