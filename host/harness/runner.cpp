// Turns each KERNEL_TEST into one GoogleTest test for each platform, and runs them.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <llvm/Support/Parallel.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

#include "harness/builds.h"
#include "harness/command_line.h"
#include "harness/harness.h"
#include "harness/hip_call.h"
#include "harness/object_cache.h"
#include "harness/platforms.h"
#include "harness/print.h"
#include "harness/replay.h"
#include "harness/results.h"
#include "harness/table.h"
#include "object/toolchain.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit {
namespace {

using CasesByKernel = std::map<std::string, std::vector<KernelCase>>;

CasesByKernel& registeredCases() {
  static CasesByKernel cases;
  return cases;
}

// __FILE__ is relative where the compiler, or a compiler cache, was given such a path. It then starts from
// the folder of the build, which holds the program.
std::filesystem::path fromBuildFolder(const char* file) {
  return findAbove(programPath(), file).value_or(file).lexically_normal();
}

std::filesystem::path sourceOf(const KernelCase& test) {
  return fromBuildFolder(test.file).replace_filename(std::string(test.kernel) + ".s");
}

class Suite {
 public:
  Suite(const CasesByKernel& cases, std::vector<Platform> platforms) : platforms_(std::move(platforms)) {
    tallies_.reserve(cases.size() * platforms_.size());  // tests point into it
    for (const auto& [kernel, tests] : cases) {
      for (const Platform& platform : platforms_) {
        Tally& tally = tallies_.emplace_back(
            Tally{.kernel = kernel, .platform = &platform, .source = sourceOf(tests[0])});
        for (const KernelCase& test : tests) add(test, tally);
      }
    }
  }

  int run(const Report& report) {
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    // Even when it is brief, GoogleTest's printer tells of each skip. --gtest_brief=0 keeps it.
    const bool brief = GTEST_FLAG_GET(brief);
    if (report || brief) delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener(*this, !report, !report && brief));
    const int status = RUN_ALL_TESTS();
    if (report && !GTEST_FLAG_GET(list_tests)) report(tallies_);
    return unbuildable_.empty() ? status : 2;
  }

 private:
  struct Entry {
    const KernelCase* test;
    Tally* tally;
    const testing::TestInfo* info = nullptr;
  };

  struct Test : testing::Test {
    Test(Suite& suite, std::size_t index) : suite(suite), index(index) {}
    void TestBody() override { suite.runEntry(suite.entries_[index]); }
    Suite& suite;
    std::size_t index;
  };

  struct Listener : testing::EmptyTestEventListener {
    Listener(Suite& suite, bool printsTable, bool printsResults)
        : suite(suite), printsTable(printsTable), printsResults(printsResults) {}
    void OnTestProgramStart(const testing::UnitTest&) override { suite.assembleSelected(); }
    void OnTestPartResult(const testing::TestPartResult& result) override {
      if (printsResults && result.failed()) printFailure(result);
    }
    void OnTestIterationEnd(const testing::UnitTest& tests, int) override {
      if (printsTable) fmt::print("{}", renderTable(suite.tallies_));
      if (printsResults && tests.test_to_run_count() != 0) fmt::print("{}", summaryOf(tests));
    }
    Suite& suite;
    bool printsTable;
    bool printsResults;
  };

  void add(const KernelCase& test, Tally& tally) {
    const std::string name = fmt::format("{}/{}", test.name, tally.platform->label);
    const auto make = [this, index = entries_.size()] { return new Test(*this, index); };
    const std::string file = fromBuildFolder(test.file);
    entries_.push_back(
        {&test, &tally,
         testing::RegisterTest(test.kernel, name.c_str(), nullptr, nullptr, file.c_str(), test.line, make)});
  }

  // After a change to the macros every kernel is stale, and clang takes longer than the tests do.
  void assembleSelected() const {
    std::map<const Tally*, const KernelCase*> selected;
    for (const Entry& entry : entries_) {
      if (entry.info->should_run()) selected[entry.tally] = entry.test;
    }
    llvm::parallelForEach(std::vector(selected.begin(), selected.end()), [](const auto& item) {
      prepareModule(shortened(sourceOf(*item.second)),
                    item.first->platform->assemblyOptions(currentRun().options));
    });
  }

  // The same inputs on every platform, and under any filter.
  static void runBody(const KernelCase& test) {
    test.run(currentRun().options.seed ^ llvm::xxh3_64bits(fmt::format("{}.{}", test.kernel, test.name)));
  }

  // Runs a test again, so that its mismatches say what stored them.
  static TestFailure withOrigins(const KernelCase& test, const TestFailure& failure) {
    Run& run = currentRun();
    const Run first = run;
    Tally uncounted = *run.tally;
    const Replay replay;
    const PrintCapture unshown;
    run = {.options = first.options,
           .tally = &uncounted,
           .source = first.source,
           .wrong = first.wrong,
           .replay = &replay};
    std::optional<TestFailure> again;
    try {
      runBody(test);
    } catch (const TestFailure& same) {
      if (same.line == failure.line) again = same;
    } catch (const std::exception&) {
      again.reset();  // the test does not repeat itself
    }
    run = first;
    return again.value_or(failure);
  }

  void runEntry(const Entry& entry) {
    Run& run = currentRun();
    run.tally = entry.tally;
    run.source = shortened(sourceOf(*entry.test));
    const auto start = std::chrono::steady_clock::now();
    try {
      hipCall(hipSetDevice(entry.tally->platform->device), "hipSetDevice");
      runBody(*entry.test);
      ++(testing::Test::HasFailure() ? entry.tally->failed : entry.tally->passed);
    } catch (const TestSkipped& skipped) {
      entry.tally->skipReason = skipped.what();
      [&] { GTEST_SKIP() << skipped.what(); }();
    } catch (const TestFailure& failure) {
      const bool replays = run.platform().emulated && !run.wrong.indices.empty() &&
                           !testing::Test::HasFailure() &&
                           std::chrono::steady_clock::now() - start < Replay::kLongest;
      report(entry, replays ? withOrigins(*entry.test, failure) : failure);
    } catch (const InputError& error) {
      const bool first = unbuildable_.insert(error.what()).second;
      if (entry.tally->firstFailure.empty()) entry.tally->firstFailure = error.what();
      ++entry.tally->failed;
      ADD_FAILURE_AT(entry.info->file(), entry.info->line())
          << (first ? fmt::format("{}\n  note: on {}", error.what(), run.platform().label)
                    : std::string(kSameError));
    } catch (const std::exception& error) {
      report(entry, TestFailure(error.what()));
    }
    keepFirstFailure(*entry.info->result(), *entry.tally);
    run = {.options = std::move(run.options), .settingsRead = std::move(run.settingsRead)};
  }

  static void keepFirstFailure(const testing::TestResult& result, Tally& tally) {
    for (int index = 0; tally.firstFailure.empty() && index < result.total_part_count(); ++index) {
      if (result.GetTestPartResult(index).failed())
        tally.firstFailure = messageOf(result.GetTestPartResult(index));
    }
  }

  static void report(const Entry& entry, const TestFailure& failure) {
    const Run& run = currentRun();
    const Platform& platform = run.platform();
    ++entry.tally->failed;
    std::string text =
        fmt::format("{} on {} (wave{}), {}: {}\n", entry.test->kernel, platform.target.text(),
                    platform.waveSize, platform.deviceName, llvm::StringRef(failure.what()).rtrim().str());
    if (!run.lastLaunch.empty()) text += fmt::format("  launch: {}\n", run.lastLaunch);
    const std::string name = fmt::format("{}.{}", entry.info->test_suite_name(), entry.info->name());
    text += "  repeat: " + repeatCommand(name, platform, run.options);
    const bool placed = failure.file != nullptr;
    const std::string file = fromBuildFolder(placed ? failure.file : entry.test->file);
    ADD_FAILURE_AT(file.c_str(), placed ? failure.line : entry.test->line) << text;
  }

  std::vector<Platform> platforms_;
  std::vector<Tally> tallies_;
  std::vector<Entry> entries_;
  std::set<std::string> unbuildable_;
};

CasesByKernel chooseKernels(const std::vector<std::string>& names) {
  const CasesByKernel& all = registeredCases();
  CasesByKernel chosen;
  for (const std::string& name : names) {
    if (!all.contains(name)) {
      std::string known;
      for (const auto& kernel : all) known += " " + kernel.first;
      throw InputError(fmt::format("unknown kernel '{}'; the kernels are{}", name, known));
    }
    chosen.insert(*all.find(name));
  }
  return names.empty() ? all : chosen;
}

// A mistyped filter or setting must not look like a pass.
void checkAllWasUsed(const Run& run) {
  const auto& tests = *testing::UnitTest::GetInstance();
  const bool sharded = std::getenv("GTEST_TOTAL_SHARDS") != nullptr;
  if (GTEST_FLAG_GET(list_tests) || sharded) return;
  if (tests.test_to_run_count() == 0) throw InputError("no test matches the filter");
  for (const auto& setting : run.options.settings) {
    if (!run.settingsRead.contains(setting.first)) {
      throw InputError(fmt::format("no test that ran reads the setting '{}'", setting.first));
    }
  }
}

}  // namespace

bool registerKernelCase(const KernelCase& test) {
  registeredCases()[test.kernel].push_back(test);
  return true;
}

int runKernelTests(int argc, char** argv, const Report& report) {
  const bool help = std::any_of(argv + 1, argv + argc,
                                [](std::string_view word) { return word == "--help" || word == "-h"; });
  if (help) fmt::print("{}", kUsage);
  GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  if (help) return 0;
  try {
    Run& run = currentRun();
    run.options = parseOptions({argv + 1, argv + argc});
    const CasesByKernel cases = chooseKernels(run.options.kernels);
    const int status = Suite(cases, findPlatforms(run.options.waveSize)).run(report);
    if (status == 0) checkAllWasUsed(run);
    return status;
  } catch (const std::runtime_error& error) {
    std::fflush(stdout);
    fmt::print(stderr, "{}: error: {}\n", std::filesystem::path(argv[0]).filename().string(), error.what());
    return 2;
  }
}

}  // namespace gcnkit
