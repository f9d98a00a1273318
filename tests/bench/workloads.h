#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace gcnkit::bench {

// One build of kernels/, as CMakeLists.txt makes it.
struct Build {
  std::string_view target;
  unsigned waveSize;
  bool optimised = true;
};

struct Input {
  std::size_t bytes = 0;
  void (*fill)(std::span<std::byte>) = nullptr;
};

// The signature of WORKLOAD in kernels/workload.h.
using NativeFunction = void(void* out, const void* a, const void* b, std::uint32_t n, std::uint32_t p0,
                            std::uint32_t p1, std::uint32_t p2);

struct Workload {
  const char* kernel;
  NativeFunction* native;
  NativeFunction* tuned = nullptr;     // the same C with hints, if they make it faster
  std::optional<double> goal;          // the most emulated time over native time
  std::optional<double> compiledGoal;  // the same, for the native engine
  std::vector<Build> builds;
  std::uint32_t n;
  std::array<std::uint32_t, 3> parameters{};
  unsigned groups = 256;
  std::size_t outputBytes;
  Input a, b{};
  // If the native function takes its inputs in another type
  std::optional<Input> nativeA{}, nativeB{};
};

const std::vector<Workload>& allWorkloads();
// More, for the cost of the run-time checks alone.
const std::vector<Workload>& checkedWorkloads();

}  // namespace gcnkit::bench
