// Times the static checks, decoding included, on one long kernel.
#include <fmt/core.h>

#include <map>

#include "benchmarks.h"
#include "check/check.h"
#include "measure.h"
#include "object/assembler.h"

namespace gcnkit::bench {
namespace {

constexpr int kSamples = 3;
constexpr unsigned kPieces = 1600;  // about as long as the longest kernels that clang and MIOpen give us

struct Timing {
  std::size_t instructions;
  double secondsEach;
};

Timing measure(const char* target, unsigned pieces) {
  const AssemblyOptions options{.target = TargetId::parse(target),
                                .definitions = {fmt::format("PIECES={}", pieces)}};
  const auto object = CodeObject::parse(assemble(KERNEL_DIR "/long.s", options).codeObject, "long");
  CheckResult result;
  std::vector<double> samples(kSamples);
  for (double& sample : samples)
    sample = cpuSeconds([&] { result = checkKernel(*object, object->kernels()[0]); });
  if (!result.diagnostics.empty()) throw std::runtime_error(render(result.diagnostics.front()));
  return {result.instructions, median(samples) / result.instructions};
}

const Timing& timingOf(const char* target, unsigned pieces) {
  static std::map<std::pair<const char*, unsigned>, Timing> known;
  const auto found = known.find({target, pieces});
  return found != known.end() ? found->second : known[{target, pieces}] = measure(target, pieces);
}

void report(benchmark::State& state, const Timing& timing, double figure) {
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(timing.secondsEach);
  state.counters["figure"] = figure;
  state.SetLabel(fmt::format("{} instructions", timing.instructions));
}

}  // namespace

void addStaticChecks() {
  constexpr const char* kTargets[] = {"gfx803", "gfx942", "gfx1100", "gfx1201"};
  for (const char* target : kTargets) {
    addBenchmark(fmt::format("check/{}", target), 1, [=](benchmark::State& state) {
      const Timing& timing = timingOf(target, kPieces);
      report(state, timing, 1e-3 / timing.secondsEach);
      state.counters["at_least"] = 200;
    });
  }
  for (const char* target : kTargets) {
    addBenchmark(fmt::format("growth/{}", target), 1, [=](benchmark::State& state) {
      const Timing& timing = timingOf(target, 10 * kPieces);
      report(state, timing, timing.secondsEach / timingOf(target, kPieces).secondsEach);
      state.counters["at_most"] = 1.5;
    });
  }
}

}  // namespace gcnkit::bench
