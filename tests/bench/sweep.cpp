// Times one instruction at a time, on one wave.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <utility>

#include "benchmarks.h"
#include "check/diagnostic.h"
#include "gpu.h"
#include "measure.h"
#include "target/target.h"

namespace gcnkit::bench {
namespace {

struct Row {
  std::uint32_t line;
  std::string_view family;
  std::string_view instruction;
};

#define TIMED(family, instruction) {__LINE__, #family, instruction},
constexpr Row kGfx906[] = {
#include "sweep/gfx906.inc"
};
constexpr Row kGfx942[] = {
#include "sweep/gfx942.inc"
};
constexpr Row kGfx950[] = {
#include "sweep/gfx950.inc"
};
constexpr Row kGfx1100[] = {
#include "sweep/gfx1100.inc"
};
constexpr Row kGfx1201[] = {
#include "sweep/gfx1201.inc"
};

constexpr std::uint32_t kBufferBytes = 4096;
constexpr double kSampleSeconds = 0.004;  // long enough to hide the launch
constexpr int kSamples = 3;

// Decoding a whole list takes longer than timing one of its rows.
const GpuKernel& kernelFor(const Target& target) {
  static const Target* loadedFor = nullptr;
  static const GpuKernel* loaded = nullptr;  // outlives main, as HIP may be gone before a destructor runs
  if (loadedFor != &target) {
    delete std::exchange(loaded, new GpuKernel(target.name, fmt::format("sweep-{}", target.name), "sweep"));
    loadedFor = &target;
  }
  return *loaded;
}

void measureRow(benchmark::State& state, const Target& target, const Row& row) {
  // Each instruction follows itself with no wait, on operands that mean nothing. The sweep runs last.
  setenv(kAllowVariable, "wait,hazard-dpp,hazard-partial-result,hazard-permlane,matrix", 1);
  const GpuKernel& kernel = kernelFor(target);
  const Bytes buffer = deviceBytes(kBufferBytes);
  const auto time = [&](std::uint32_t passes) {
    return cpuSeconds([&] {
      kernel.run(1, target.defaultWaveSize(), buffer.get(), kBufferBytes, target.rawBufferWord3, row.line,
                 passes);
    });
  };
  time(1);
  std::uint32_t passes = 1;
  while (time(passes) < kSampleSeconds) passes *= 2;

  std::vector<double> samples;
  for ([[maybe_unused]] auto iteration : state) {
    samples.push_back(time(passes));
    state.SetIterationTime(samples.back());
  }
  state.counters["figure"] = std::ranges::min(samples) * 1e9 / passes / SWEEP_REPEATS;
}

void addRows(std::string_view name, std::span<const Row> rows) {
  const Target& target = *findTarget(name);
  for (const Row& row : rows) {
    addBenchmark(fmt::format("sweep/{}/{}/{}", row.family, name, row.instruction), kSamples,
                 [&](benchmark::State& state) { measureRow(state, target, row); });
  }
}

}  // namespace

void addSweep() {
  addRows("gfx906", kGfx906);
  addRows("gfx942", kGfx942);
  addRows("gfx950", kGfx950);
  addRows("gfx1100", kGfx1100);
  addRows("gfx1201", kGfx1201);
}

}  // namespace gcnkit::bench
