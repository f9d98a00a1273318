// Runs each workload on the emulator and on the host.
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "benchmarks.h"
#include "gpu.h"
#include "hip/queries.h"
#include "measure.h"
#include "workloads.h"

namespace gcnkit::bench {
namespace {

constexpr unsigned kGroupSize = 256;
constexpr int kPairs = 5;
constexpr double kChecksGoal = 1.5;
constexpr double kSpeedUpGoal = 1.8;
constexpr double kExtraMegabytesGoal = 100;

std::string nameOf(const Build& build) {
  return fmt::format("{}-wave{}{}", build.target, build.waveSize, build.optimised ? "" : "-O0");
}

// A workload with its buffers on both sides. It has run once on each, with the same result.
class Pair {
 public:
  Pair(const Workload& workload, const Build& build)
      : workload_(workload), kernel_(build.target, nameOf(build), workload.kernel) {
    emulate();
    for (NativeFunction* native : {workload.native, workload.tuned}) {
      if (!native) continue;
      std::memset(hostOut_.get(), 0, workload.outputBytes);
      run(native);
      verify();
    }
  }

  void emulate() const {
    const auto [p0, p1, p2] = workload_.parameters;
    kernel_.run(workload_.groups, kGroupSize, gpuOut_.get(), gpuA_.get(), gpuB_.get(), workload_.n, p0, p1,
                p2);
  }

  void run(NativeFunction* native) const {
    const auto [p0, p1, p2] = workload_.parameters;
    native(hostOut_.get(), hostA_.get(), hostB_.get(), workload_.n, p0, p1, p2);
  }

 private:
  static Bytes onHost(const Input& input) {
    if (input.bytes == 0) return {nullptr, nullptr};
    Bytes bytes = hostBytes(input.bytes);
    input.fill({bytes.get(), input.bytes});
    return bytes;
  }

  static Bytes onDevice(const Input& input) {
    if (input.bytes == 0) return {nullptr, nullptr};
    Bytes bytes = deviceBytes(input.bytes);
    hipCall(hipMemcpy(bytes.get(), onHost(input).get(), input.bytes, hipMemcpyHostToDevice), "hipMemcpy");
    return bytes;
  }

  // In pieces, so that no copy of the output counts as the emulator's memory.
  void verify() const {
    std::vector<std::byte> piece(1 << 16);
    for (std::size_t at = 0; at < workload_.outputBytes; at += piece.size()) {
      piece.resize(std::min(piece.size(), workload_.outputBytes - at));
      hipCall(hipMemcpy(piece.data(), gpuOut_.get() + at, piece.size(), hipMemcpyDeviceToHost), "hipMemcpy");
      const auto wrong = std::mismatch(piece.begin(), piece.end(), hostOut_.get() + at).first;
      if (wrong != piece.end()) {
        throw std::runtime_error(fmt::format("the results differ at byte {}", at + (wrong - piece.begin())));
      }
    }
  }

  const Workload& workload_;
  GpuKernel kernel_;
  Bytes gpuA_ = onDevice(workload_.a);
  Bytes gpuB_ = onDevice(workload_.b);
  Bytes gpuOut_ = deviceBytes(workload_.outputBytes);
  Bytes hostA_ = onHost(workload_.nativeA.value_or(workload_.a));
  Bytes hostB_ = onHost(workload_.nativeB.value_or(workload_.b));
  Bytes hostOut_ = hostBytes(workload_.outputBytes);
};

using Timing = std::function<double()>;

// Sets the figure to the first timing over the second, and "tuned" to the first over any third. They take
// turns, so that a change in the machine's pace reaches them all.
void compare(benchmark::State& state, const std::vector<Timing>& timings) {
  std::vector<std::vector<double>> seconds(timings.size()), ratios(timings.size());
  for ([[maybe_unused]] auto iteration : state) {
    for (std::size_t i = 0; i < timings.size(); ++i) {
      seconds[i].push_back(timings[i]());
      ratios[i].push_back(seconds[0].back() / seconds[i].back());
    }
    state.SetIterationTime(seconds[0].back());
  }
  state.counters["figure"] = median(ratios[1]);
  std::string label = fmt::format("{:6.1f} / {:5.1f} ms", median(seconds[0]) * 1e3, median(seconds[1]) * 1e3);
  if (timings.size() > 2) {
    state.counters["tuned"] = median(ratios[2]);
    label += fmt::format("  {:6.2f} over tuned native code", median(ratios[2]));
  }
  state.SetLabel(label);
}

void measureRatio(benchmark::State& state, const Workload& workload, const Build& build) {
  const Pair pair(workload, build);
  std::vector<Timing> timings = {[&] { return cpuSeconds([&] { pair.emulate(); }); }};
  for (NativeFunction* native : {workload.native, workload.tuned}) {
    if (native) timings.emplace_back([&pair, native] { return cpuSeconds([&] { pair.run(native); }); });
  }
  compare(state, timings);
  if (workload.goal) state.counters["at_most"] = *workload.goal;
}

void useChecks(const char* checks) {
  static const auto readSettings = GCNKIT_FIND(RTLD_DEFAULT, gcnkitReadSettings);
  if (readSettings == nullptr) throw std::runtime_error("needs the emulator");
  setenv("GCNKIT_CHECKS", checks, 1);
  hipCall(static_cast<hipError_t>(readSettings()), "gcnkitReadSettings");
}

void measureChecks(benchmark::State& state, const Workload& workload, const Build& build) {
  const Pair pair(workload, build);
  const auto with = [&](const char* checks) {
    useChecks(checks);
    return cpuSeconds([&] { pair.emulate(); });
  };
  setenv("GCNKIT_ENGINE", "interp", 1);  // or a long launch with only the bounds checked would be compiled
  with("bounds");
  compare(state, {[&] { return with("all"); }, [&] { return with("bounds"); }});
  state.counters["at_most"] = kChecksGoal;
}

void measureCompiled(benchmark::State& state, const Workload& workload, const Build& build) {
  setenv("GCNKIT_ENGINE", "native", 1);
  useChecks("bounds");
  measureRatio(state, workload, build);
  state.counters.erase("at_most");
  if (workload.compiledGoal) state.counters["at_most"] = *workload.compiledGoal;
  setenv("GCNKIT_ENGINE", "interp", 1);
  useChecks("bounds");
}

void measureSpeedUp(benchmark::State& state, const Workload& workload, const Build& build) {
  useCpus(2);
  const Pair pair(workload, build);
  const auto on = [&](int cpus) {
    useCpus(cpus);
    return wallSeconds([&] { pair.emulate(); });
  };
  compare(state, {[&] { return on(1); }, [&] { return on(2); }});
  state.counters["at_least"] = kSpeedUpGoal;
}

void measureMemory(benchmark::State& state, const Workload& workload, const Build& build) {
  const auto buffers = static_cast<double>(2 * (workload.a.bytes + workload.b.bytes + workload.outputBytes));
  for ([[maybe_unused]] auto iteration : state) {
    const auto peak = static_cast<double>(peakResidentBytes([&] { const Pair pair(workload, build); }));
    state.counters["figure"] = (peak - buffers) / 1e6;
  }
  state.counters["at_most"] = kExtraMegabytesGoal;
  state.SetLabel(fmt::format("buffers take {:.0f} MB", buffers / 1e6));
}

void add(std::string_view kind, int iterations, auto measure, const Workload& workload, const Build& build) {
  addBenchmark(fmt::format("{}/{}/{}", kind, workload.kernel, nameOf(build)), iterations,
               [&, measure](benchmark::State& state) { measure(state, workload, build); });
}

}  // namespace

void addComparisons() {
  const auto& workloads = allWorkloads();
  // First, while the process holds nothing from other benchmarks.
  add("memory", 1, measureMemory, workloads.front(), workloads.front().builds.front());
  for (const Workload& workload : workloads) {
    for (const Build& build : workload.builds) add("ratio", kPairs, measureRatio, workload, build);
  }
  for (const Workload& workload : workloads) {
    if (workload.goal) add("threads", kPairs, measureSpeedUp, workload, workload.builds.front());
  }
}

void addChecks() {
  for (const Workload& workload : allWorkloads()) {
    for (const Build& build : workload.builds) add("checks", kPairs, measureChecks, workload, build);
  }
  for (const Workload& workload : checkedWorkloads()) {
    for (const Build& build : workload.builds) add("checks", kPairs, measureChecks, workload, build);
  }
  for (const Workload& workload : allWorkloads()) {
    for (const Build& build : workload.builds) add("native", kPairs, measureCompiled, workload, build);
  }
}

}  // namespace gcnkit::bench
