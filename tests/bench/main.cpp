// gcnkit-bench: how fast the emulator runs. None of its figures says anything about the speed of a GPU.
#include <benchmark/benchmark.h>
#include <cblas.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <string>

#include "benchmarks.h"

namespace gcnkit::bench {
namespace {

const std::map<std::string, const char*> kHeadings = {
    {"call", "Microseconds of CPU time for HIP's calls around a tiny kernel"},
    {"leak", "Bytes that each of those leaves behind"},
    {"check", "Thousands of instructions a second through the static checks, on one thread"},
    {"growth", "Time to check one instruction of a kernel ten times as long, over that of the shorter"},
    {"memory", "Peak memory of this process beyond its buffers, in MB"},
    {"ratio", "Emulated time over native time, on one thread"},
    {"native", "Time on the native engine over that of native code, on one thread"},
    {"checks", "Emulated time with all checks over that with --checks bounds, on one thread"},
    {"threads", "Emulated time on one thread over that on two"},
    {"sweep", "Nanoseconds of emulation for one instruction of a wave, slowest first"},
};

// Prints a table for each kind of figure, with the goals beside them.
class Tables : public benchmark::BenchmarkReporter {
 public:
  bool failed = false;

  bool ReportContext(const Context& context) override {
    PrintBasicContext(&GetOutputStream(), context);
    fmt::print("OpenBLAS kernels: {}\n", openblas_get_corename());
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Aggregate) continue;
      if (!run.counters.contains("figure")) {
        failed = true;
        fmt::print("FAILED {}: {}\n", run.run_name.function_name, run.report_label);
      } else if (kindOf(run) == "sweep") {
        sweep_.push_back(run);
      } else {
        print(run);
      }
    }
    std::fflush(stdout);
  }

  void Finalize() override {
    std::ranges::sort(sweep_, std::greater(), figureOf);
    for (const Run& run : sweep_) print(run);
  }

 private:
  static double figureOf(const Run& run) { return run.counters.at("figure"); }

  static std::string kindOf(const Run& run) {
    return run.run_name.function_name.substr(0, run.run_name.function_name.find('/'));
  }

  static std::string goalOf(const Run& run) {
    const auto verdict = [](bool met) { return met ? "met" : "MISSED"; };
    if (const auto most = run.counters.find("at_most"); most != run.counters.end()) {
      return fmt::format("at most {}: {}", most->second.value, verdict(figureOf(run) <= most->second));
    }
    if (const auto least = run.counters.find("at_least"); least != run.counters.end()) {
      return fmt::format("at least {}: {}", least->second.value, verdict(figureOf(run) >= least->second));
    }
    return "";
  }

  void print(const Run& run) {
    if (kind_ != kindOf(run)) {
      kind_ = kindOf(run);
      fmt::print("\n{}\n", kHeadings.at(kind_));
    }
    std::string row =
        fmt::format("{:9.2f}  {:<31} {:<21} {}", figureOf(run),
                    run.run_name.function_name.substr(kind_.size() + 1), goalOf(run), run.report_label);
    row.erase(row.find_last_not_of(' ') + 1);
    fmt::print("{}\n", row);
  }

  std::string kind_;
  std::vector<Run> sweep_;
};

}  // namespace
}  // namespace gcnkit::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  gcnkit::bench::addComparisons();
  gcnkit::bench::addRuntimeCosts();
  gcnkit::bench::addStaticChecks();
  gcnkit::bench::addChecks();
  gcnkit::bench::addSweep();
  gcnkit::bench::Tables tables;
  if (benchmark::RunSpecifiedBenchmarks(&tables) == 0) return 2;
  return tables.failed ? 1 : 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "gcnkit-bench: %s\n", error.what());
  return 2;
}
