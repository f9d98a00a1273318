#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "check/case_file.h"
#include "check/check.h"
#include "object/clang.h"

namespace gcnkit::test {
namespace {

const std::vector<Case>& allCases() {
  static const std::vector<Case> cases = [] {
    std::vector<Case> all;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(GCNKIT_SOURCE_DIR "/tests/check/cases")) {
      if (entry.path().extension() != ".s") continue;
      for (Case& one : readCases(entry.path())) all.push_back(std::move(one));
    }
    return all;
  }();
  return cases;
}

class Verdict {
 public:
  Verdict(const Case& one, unsigned headingLine, const std::vector<Diagnostic>& diagnostics)
      : case_(one), headingLine_(headingLine) {
    for (const Diagnostic& diagnostic : diagnostics) {
      if (one.rules.empty() || one.rules.contains(diagnostic.rule)) diagnostics_.push_back(&diagnostic);
    }
  }

  void expectOn(const Target& target) const {
    std::vector<const Diagnostic*> unexpected = diagnostics_;
    std::string shown;
    for (const Diagnostic* diagnostic : diagnostics_) shown += render(*diagnostic);
    for (const Expectation& expectation : case_.expectations) {
      if (!selects(expectation.targets, target)) continue;
      const auto met = [&](const Diagnostic* diagnostic) { return meets(*diagnostic, expectation); };
      if (std::ranges::none_of(diagnostics_, met)) {
        ADD_FAILURE_AT(case_.file.c_str(), expectation.line)
            << case_.title << ": no such " << expectation.kind << " among\n"
            << shown;
      }
      if (expectation.kind != "note") std::erase_if(unexpected, met);
    }
    for (const Diagnostic* diagnostic : unexpected) {
      ADD_FAILURE_AT(case_.file.c_str(), lineOf(diagnostic->place)) << case_.title << ": unexpected\n"
                                                                    << render(*diagnostic);
    }
  }

 private:
  // What has no line of its own, such as the descriptor, counts as being on the heading.
  unsigned lineOf(const std::optional<SourcePlace>& place) const {
    return case_.line + (place && !place->lines.empty() ? place->lines.front().line - headingLine_ : 0);
  }

  bool meets(const Diagnostic& diagnostic, const Expectation& expectation) const {
    const auto says = [&](const std::string& text) {
      return std::ranges::all_of(expectation.phrases,
                                 [&](const auto& phrase) { return text.find(phrase) != text.npos; });
    };
    if (expectation.kind == "note") {
      return std::ranges::any_of(diagnostic.notes, [&](const Note& note) {
        return lineOf(note.place) == expectation.line && says(note.message);
      });
    }
    const bool ofDescriptor = !diagnostic.place || diagnostic.place->lines.empty();
    return (ofDescriptor || lineOf(diagnostic.place) == expectation.line) &&
           diagnostic.rule == expectation.rule &&
           (diagnostic.severity == Severity::Error) == (expectation.kind == "error") &&
           says(fmt::format("{} ({} times) fix: {}.", diagnostic.message, diagnostic.count, diagnostic.fix));
  }

  const Case& case_;
  unsigned headingLine_;
  std::vector<const Diagnostic*> diagnostics_;
};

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

std::vector<const Target*> everyTarget() {
  std::vector<const Target*> targets;
  for (const Target& target : allTargets()) targets.push_back(&target);
  return targets;
}

INSTANTIATE_TEST_SUITE_P(On, Cases, testing::ValuesIn(everyTarget()),
                         [](const auto& info) { return std::string(info.param->name); });

}  // namespace
}  // namespace gcnkit::test
