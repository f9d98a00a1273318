#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "check/check.h"
#include "check/verdict.h"
#include "object/clang.h"

namespace gcnkit::test {
namespace {

const std::vector<Case>& allCases() {
  static const std::vector<Case> cases = readCaseFolder(GCNKIT_SOURCE_DIR "/tests/check/cases");
  return cases;
}

void runBatch(const std::vector<const Case*>& cases, const AssemblyOptions& options) {
  SCOPED_TRACE(options.target.text() + (options.wave64 ? " wave64" : ""));
  const ScratchFolder folder;
  Batch batch = writeBatch(cases, options);
  if (cases.front()->options.contains("compiled")) batch.source += ".ident \"clang version 22\"\n";
  const auto object =
      CodeObject::parse(assemble(folder.write("cases.s", batch.source), options).codeObject, "cases");
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const CheckOptions checkOptions{.pedantic = cases[index]->options.contains("pedantic")};
    const CheckResult result =
        checkKernel(*object, *object->findKernel(fmt::format("k{}", index)), checkOptions);
    for (const Diagnostic& diagnostic : result.diagnostics)
      EXPECT_TRUE(isRule(diagnostic.rule)) << diagnostic.rule;
    Verdict(*cases[index], batch.headingLines[index], result.diagnostics).expectOn(*options.target.target);
  }
}

class Cases : public testing::TestWithParam<const Target*> {};

TEST_P(Cases, GiveWhatIsMarkedAndNothingElse) {
  const Target& target = *GetParam();
  std::map<std::tuple<std::string, bool, bool>, std::vector<const Case*>> batches;
  for (const Case& one : allCases()) {
    if (!selects(one.targets, target)) continue;
    std::string id(target.name);
    for (const char* setting : {"xnack+", "xnack-"}) {
      if (one.options.contains(setting) && target.has(Feature::Xnack)) id += fmt::format(":{}", setting);
    }
    const bool wave64 = one.options.contains("wave64") && target.has(Feature::Wave32);
    batches[{id, wave64, one.options.contains("compiled")}].push_back(&one);
  }
  ASSERT_FALSE(batches.empty());
  for (const auto& [key, cases] : batches)
    runBatch(cases, {.target = TargetId::parse(std::get<0>(key)), .wave64 = std::get<1>(key)});
}

INSTANTIATE_TEST_SUITE_P(On, Cases, testing::ValuesIn(everyTarget()),
                         [](const auto& info) { return std::string(info.param->name); });

}  // namespace
}  // namespace gcnkit::test
