#include "measure.h"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <stdexcept>

namespace gcnkit::bench {
namespace {

double secondsOn(clockid_t clock, const std::function<void()>& work) {
  timespec start, end;
  clock_gettime(clock, &start);
  work();
  clock_gettime(clock, &end);
  return static_cast<double>(end.tv_sec - start.tv_sec) +
         static_cast<double>(end.tv_nsec - start.tv_nsec) * 1e-9;
}

}  // namespace

void addBenchmark(const std::string& name, int iterations, std::function<void(benchmark::State&)> body) {
  const auto guarded = [body = std::move(body)](benchmark::State& state) {
    try {
      useCpus(1);
      body(state);
    } catch (const std::exception& error) {
      state.SetLabel(error.what());  // the one field for it that every version of the library has
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), guarded)
      ->Iterations(iterations)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

void useCpus(int count) {
  static const cpu_set_t allowed = [] {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    return set;
  }();
  if (CPU_COUNT(&allowed) < count) throw std::runtime_error(fmt::format("needs {} CPUs", count));
  cpu_set_t chosen;
  CPU_ZERO(&chosen);
  for (int cpu = 0; CPU_COUNT(&chosen) < count; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) CPU_SET(cpu, &chosen);
  }
  if (sched_setaffinity(0, sizeof chosen, &chosen) != 0)
    throw std::runtime_error("cannot set the CPU affinity");
}

double cpuSeconds(const std::function<void()>& work) { return secondsOn(CLOCK_PROCESS_CPUTIME_ID, work); }
double wallSeconds(const std::function<void()>& work) { return secondsOn(CLOCK_MONOTONIC, work); }

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

std::size_t peakResidentBytes(const std::function<void()>& work) {
  std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak; see proc(5)
  work();
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (std::size_t kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024;
  }
  throw std::runtime_error("/proc/self/status has no VmHWM");
}

}  // namespace gcnkit::bench
