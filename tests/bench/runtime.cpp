// What HIP's calls cost when the kernel has next to nothing to do, and whether they leak.
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <optional>

#include "benchmarks.h"
#include "gpu.h"
#include "measure.h"

namespace gcnkit::bench {
namespace {

// What caches hold comes and goes. A leak would take a block of malloc's each time.
constexpr double kHalfTheSmallestBlock = 16;

// The heap in use, and the address space that is mapped apart from it.
double bytesHeld() {
  const struct mallinfo2 heap = mallinfo2();
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize() - static_cast<double>(heap.fordblks);
}

// `prepare` returns the action. The first round fills the caches, and the list of freed addresses.
template <class Prepare>
void addCost(bool leak, const std::string& name, int repeats, std::optional<double> goal, Prepare prepare) {
  const auto measure = [=](benchmark::State& state) {
    const auto action = prepare();
    const auto round = [&] {
      for (int repeat = 0; repeat < repeats; ++repeat) action();
    };
    round();
    for ([[maybe_unused]] auto iteration : state) {
      const double before = bytesHeld();
      const double seconds = cpuSeconds(round);
      const double leaked = (bytesHeld() - before) / repeats;
      state.SetIterationTime(seconds);
      state.counters["figure"] = leak ? leaked : seconds * 1e6 / repeats;
      if (leak || goal) state.counters["at_most"] = leak ? kHalfTheSmallestBlock : *goal;
    }
    state.SetLabel(fmt::format("over {}", repeats));
  };

  addBenchmark((leak ? "leak/" : "call/") + name, 1, measure);
}

std::shared_ptr<GpuKernel> loadTiny() { return std::make_shared<GpuKernel>("gfx942", "tiny", "tiny"); }

}  // namespace

void addRuntimeCosts() {
  for (const bool leak : {false, true}) {
    addCost(leak, "launch-and-wait", 100'000, 10, [] {
      const auto kernel = loadTiny();
      return [kernel, out = std::shared_ptr<std::byte>(deviceBytes(256))] { kernel->run(1, 64, out.get()); };
    });
    addCost(leak, "load-launch-unload", 1'000, std::nullopt, [] {
      const auto selectsTheDevice = loadTiny();
      return [out = std::shared_ptr<std::byte>(deviceBytes(256))] { loadTiny()->run(1, 64, out.get()); };
    });
  }
}

}  // namespace gcnkit::bench
