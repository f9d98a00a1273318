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
  const Batch batch = writeBatch(cases, options);
  const auto object =
      CodeObject::parse(assemble(folder.write("cases.s", batch.source), options).codeObject, "cases");
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const CheckOptions checkOptions{.pedantic = cases[index]->options.contains("pedantic")};
    const CheckResult result =
        checkKernel(*object, *object->findKernel(fmt::format("k{}", index)), checkOptions);
    Verdict(*cases[index], batch.headingLines[index], result.diagnostics).expectOn(*options.target.target);
  }
}

class Cases : public testing::TestWithParam<const Target*> {};

TEST_P(Cases, GiveWhatIsMarkedAndNothingElse) {
  const Target& target = *GetParam();
  std::map<std::pair<std::string, bool>, std::vector<const Case*>> batches;
  for (const Case& one : allCases()) {
    if (!selects(one.targets, target)) continue;
    std::string id(target.name);
    for (const char* setting : {"xnack+", "xnack-"}) {
      if (one.options.contains(setting) && target.has(Feature::Xnack)) id += fmt::format(":{}", setting);
    }
    batches[{id, one.options.contains("wave64") && target.has(Feature::Wave32)}].push_back(&one);
  }
  ASSERT_FALSE(batches.empty());
  for (const auto& [key, cases] : batches)
    runBatch(cases, {.target = TargetId::parse(key.first), .wave64 = key.second});
}

INSTANTIATE_TEST_SUITE_P(On, Cases, testing::ValuesIn(everyTarget()),
                         [](const auto& info) { return std::string(info.param->name); });

}  // namespace
}  // namespace gcnkit::test
