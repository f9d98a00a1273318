// Runs the instruction tests in *.cases files. docs/instruction-tests.md describes their format.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <future>
#include <semaphore>
#include <thread>
#include <utility>

#include "instructions/conditions.h"
#include "instructions/device.h"
#include "snippet/state.h"
#include "snippet/text.h"
#include "snippet/wrapper.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit::cases {
namespace {

constexpr std::size_t kMaxFileMebibytes = 16;
constexpr std::string_view kUsage =
    "usage: gcnkit-cases [--assemble-only | --print] [--verbose] [FILE[:LINE]]...";

struct Options {
  bool assembleOnly = false;
  bool print = false;
  bool verbose = false;
  std::vector<std::string> selections;
};

Options parseOptions(std::span<char*> arguments) {
  Options options;
  for (const std::string_view argument : arguments) {
    // clang-format off
    if (argument == "--assemble-only") options.assembleOnly = true;
    else if (argument == "--print") options.print = true;
    else if (argument == "--verbose") options.verbose = true;
    else if (argument.starts_with("-")) throw InputError(std::string(kUsage));
    else options.selections.emplace_back(argument);
    // clang-format on
  }
  if (options.selections.empty()) {
    for (const auto& entry : std::filesystem::directory_iterator(GCNKIT_CASES_FOLDER)) {
      if (entry.path().extension() == ".cases")
        options.selections.push_back(std::filesystem::proximate(entry));
    }
    std::ranges::sort(options.selections);
  }
  return options;
}

std::vector<CaseText> select(const std::string& selection) {
  const auto colon = selection.find_last_not_of("0123456789");
  const bool hasLine = colon < selection.size() - 1 && selection[colon] == ':';
  const std::string file = hasLine ? selection.substr(0, colon) : selection;
  auto cases = splitCases(file, asText(readFile(file, kMaxFileMebibytes)));
  if (!hasLine) return cases;
  const unsigned line = parseUpTo(selection.substr(colon + 1), ~0U);
  std::erase_if(cases, [&](const CaseText& text) { return text.title.number > line; });
  if (cases.empty()) throw InputError(fmt::format("{} comes before the first case", selection));
  return {cases.back()};
}

bool appliesTo(const CaseText& text, const Dialect& dialect) try {
  return !parseCase(text, dialect).empty();
} catch (const InputError&) {
  return true;  // the batch for this dialect reports it
}

class Report {
 public:
  void add(const std::vector<std::string>& faults) {
    for (const std::string& fault : faults) fmt::print("{}\n", fault);
    ++(faults.empty() ? passed_ : failed_);
  }

  void endSection(std::string_view title) {
    fmt::print("{}: {} passed, {} failed\n", title, passed_, failed_);
    allPassed_ += std::exchange(passed_, 0);
    allFailed_ += std::exchange(failed_, 0);
  }

  int finish() const {
    fmt::print("{} passed, {} failed\n", allPassed_ + passed_, allFailed_ + failed_);
    return allFailed_ + failed_ == 0 && allPassed_ > 0 ? 0 : 1;
  }

 private:
  unsigned passed_ = 0, failed_ = 0, allPassed_ = 0, allFailed_ = 0;
};

struct Job {
  Dialect dialect;
  const Device* device = nullptr;  // null with --assemble-only
  std::shared_future<Batch> batch;
};

std::vector<Job> jobsFor(const std::vector<Device>& devices) {
  std::vector<Job> jobs;
  for (const Device& device : devices) {
    if (!device.target) {
      fmt::print("{}: left out, since gcnkit does not know its target\n", device.description);
      continue;
    }
    for (const Dialect& dialect : dialectsOf(*device.target, device.emulated))
      jobs.push_back({dialect, &device, {}});
  }
  return jobs;
}

void buildBatches(std::vector<Job>& jobs, const std::vector<CaseText>& texts) {
  std::counting_semaphore cores(std::max(std::thread::hardware_concurrency(), 1U));
  for (Job& job : jobs) {
    job.batch = std::async(std::launch::async, [&] {
      cores.acquire();
      const std::shared_ptr<void> release(nullptr, [&](void*) { cores.release(); });
      return buildBatch(texts, job.dialect);
    });
  }
  for (const Job& job : jobs) job.batch.wait();
}

void runJob(const Job& job, const Options& options, Report& report) {
  const Batch& batch = job.batch.get();
  for (const std::string& error : batch.errors) report.add({error});
  std::optional<LoadedBatch> loaded;
  if (job.device && !batch.cases.empty()) loaded.emplace(batch, *job.device);
  for (std::size_t index = 0; index < batch.cases.size(); ++index) {
    const Case& testCase = batch.cases[index];
    const CaseText& text = *testCase.text;
    if (options.verbose)
      fmt::print("{}:{}: {}{}\n", text.file, text.title.number, text.title.text, testCase.choices);
    try {
      // Making a state reads its values, which is all that can be checked with no device.
      for (std::size_t at = 0; !loaded && at < testCase.launches.size(); ++at)
        static_cast<void>(State(testCase, testCase.launches[at], at, 0));
      report.add(loaded ? loaded->run(index) : std::vector<std::string>());
    } catch (const BadValue& error) {
      report.add({testCase.error(error.line, error.what())});
    } catch (const InputError& error) {
      report.add({error.what()});
    }
  }
  report.endSection(job.device ? fmt::format("{}, wave{}", job.device->description, job.dialect.waveSize)
                               : job.dialect.text() + ", assembled only");
}

void printKernels(const std::vector<Job>& jobs, const std::vector<CaseText>& texts) {
  for (const Job& job : jobs) {
    for (const CaseText& text : texts) {
      for (const Case& testCase : parseCase(text, job.dialect)) {
        fmt::print("; {}{} on {}\n{}\n", text.title.text, testCase.choices, job.dialect.text(),
                   wrapSnippet(testCase, kernelName(0), 1, text.title.number));
      }
    }
  }
}

int run(const Options& options) {
  std::vector<CaseText> texts;
  for (const std::string& selection : options.selections)
    std::ranges::move(select(selection), back_inserter(texts));
  const std::vector<Dialect> everyDialect = allDialects();
  setenv("GCNKIT_ALLOW", "resource,registers", 1);  // cases show what a wrong resource or index does
  const std::vector<Device> devices = options.assembleOnly ? std::vector<Device>() : findDevices();
  std::vector<Job> jobs = jobsFor(devices);
  if (options.assembleOnly) {
    for (const Dialect& dialect : everyDialect) jobs.push_back({dialect, nullptr, {}});
  }
  if (options.print) return printKernels(jobs, texts), 0;

  if (!options.assembleOnly)
    fmt::print("gcnkit {} instruction tests, {}\n", GCNKIT_VERSION, describeRuntime());
  Report report;
  buildBatches(jobs, texts);
  for (const Job& job : jobs) runJob(job, options, report);
  for (const CaseText& text : texts) {
    if (std::ranges::any_of(everyDialect, [&](const Dialect& dialect) { return appliesTo(text, dialect); }))
      continue;
    report.add({fmt::format("{}:{}: error: the case applies to no target", text.file, text.title.number)});
  }
  return report.finish();
}

}  // namespace
}  // namespace gcnkit::cases

int main(int count, char** arguments) try {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // a card's memory fault ends the process
  return gcnkit::cases::run(gcnkit::cases::parseOptions({arguments + 1, arguments + count}));
} catch (const std::exception& error) {
  std::fprintf(stderr, "gcnkit-cases: %s\n", error.what());
  return 2;
}
