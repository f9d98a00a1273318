// gcnkit-card-bench [--arch TARGET] [--ptx FOLDER]: how fast the cuda engine runs kernels from asm/ on an
// NVIDIA card. FOLDER holds regionaddv.ptx and cuda_kmeans.ptx, the CUDA kernels that two of them were ported
// from. None of its figures says anything about the speed of an AMD card.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <functional>
#include <utility>

#include "emu/compiled/cuda/driver.h"
#include "emu/device.h"
#include "harness/magic.h"
#include "object/assembler.h"
#include "support/files.h"
#include "target/input_error.h"

namespace gcnkit::bench {
namespace {

using emu::cuda::Card;
using Clock = std::chrono::steady_clock;
using Extent = std::array<u32, 3>;

constexpr int kRepeats = 3;
constexpr double kBandwidthGoal = 0.7;
constexpr double kPtxGoal = 1.5;

double medianOf(const std::function<double()>& measure) {
  std::array<double, kRepeats> seconds{};
  std::ranges::generate(seconds, measure);
  std::ranges::sort(seconds);
  return seconds[kRepeats / 2];
}

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

u32 scrambled(u64 index) { return (index + 1) * 0x9e3779b97f4a7c15 * (index | 0xd1342543de82ef95) >> 32; }

void require(bool holds, std::string_view what) {
  if (!holds) throw std::runtime_error(fmt::format("{} is wrong", what));
}

// A pointer into `array`, or else a 32-bit value.
struct Argument {
  Argument(u32 value) : bits(value) {}
  template <class T>
  Argument(std::span<T> array, u64 first = 0)
      : bits(first * sizeof(T)), array(std::as_writable_bytes(array)) {}

  u64 bits;
  std::span<std::byte> array;
};

struct Call {
  Extent groups;
  u32 groupSize;
  std::vector<Argument> arguments;
};

class Bench {
 public:
  Bench(const TargetId& id, std::string ptxFolder) : device_(id), ptxFolder_(std::move(ptxFolder)) {
    constexpr u64 kBytes = 1 << 30;
    const Card card;
    const u64 from = card.workspace(2 * kBytes);
    const std::span<u32> values = array<u32>(kBytes / sizeof(u32), scrambled);
    card.write(from, values.data(), kBytes);
    bandwidth_ = 2 * kBytes / medianOf([&] { return card.copy(from + kBytes, from, kBytes); });
    fmt::print("{} code on {}, which copies at {:.0f} GB/s, counting reads and writes\n", id.text(),
               card.name(), bandwidth_ / 1e9);
  }

  void division(u32 count, u32 divisor) {
    const auto numerators = array<u32>(count, [](u64 i) { return scrambled(i) >> 1; });
    const auto quotients = array<u32>(count, scrambled);
    const auto remainders = array<u32>(count, scrambled);
    const MagicU31 by(divisor);
    const double seconds =
        emulate("magic_div", "kernel_func",
                {{count / 2048, 1, 1},
                 256,
                 {numerators, quotients, remainders, divisor, by.multiplier, by.shift, count}});
    for (u32 i = 0; i < count; ++i)
      require(quotients[i] == numerators[i] / divisor && remainders[i] == numerators[i] % divisor,
              "a division");
    fmt::print("{} numerators:\n", count);
    reportBandwidth("magic_div", 12.0 * count, seconds);
  }

  void copy(u32 width, u32 height) {
    const auto x = array<u32>(width * height, scrambled);
    const auto run = [&](const char* kernel, Extent groups, std::vector<Argument> sizes) {
      const auto y = array<u32>(x.size(), [](u64) { return 0; });
      sizes.insert(sizes.begin(), {x, y});
      const double seconds = emulate("copy", kernel, {groups, 256, sizes});
      require(std::ranges::equal(x, y), "a copy");
      reportBandwidth(kernel, 2.0 * static_cast<double>(x.size_bytes()), seconds);
    };
    fmt::print("{} by {} dwords:\n", width, height);
    run("copy1d", {(width * height + 1023) / 1024, 1, 1}, {width * height});
    run("copy2d", {(width + 31) / 32, (height + 31) / 32, 1}, {width, height});
  }

  // Small whole numbers make the product exact. Every row is checked, as C r = A (B' r) for a random r.
  void gemm(u32 side) {
    const auto whole = [](u64 i) { return static_cast<int>(scrambled(i) % 33) - 16; };
    const u64 count = u64{side} * side;
    const auto a = array<f16>(count, whole);
    const auto b = array<f16>(count, [&](u64 i) { return whole(i + count); });
    const auto c = array<float>(count, scrambled);
    const double seconds = emulate("matrix_gemm", "matrix_gemm",
                                   {{side / 128, side / 128, 1}, 256, {side, side, side, a, b, c}});
    const auto start = Clock::now();
    std::vector<u64> r(side);
    std::vector<u64> br(side);
    for (u64 column = 0; column < side; ++column) {
      r[column] = scrambled(column);
      for (u64 k = 0; k < side; ++k) br[k] += r[column] * whole(count + column * side + k);
    }
    for (u64 row = 0; row < side; ++row) {
      u64 difference = 0;
      for (u64 k = 0; k < side; ++k)
        difference += r[k] * static_cast<i64>(c[row * side + k]) - br[k] * whole(row * side + k);
      require(difference == 0, "a row of the product");
    }
    const double total = lastLaunchSeconds_ + secondsSince(start);
    fmt::print("{:>22} {:8.3f} ms for {}^3; {:.2f} s with the copies and the check; at most 1: {}\n",
               "matrix_gemm", seconds * 1e3, side, total, total <= 1 ? "met" : "MISSED");
  }

  void regionaddv(u32 count) {
    const auto sums = [&] { return array<float>(count, [](u64 i) { return scrambled(i) * 0x1p-32F; }); };
    const auto table = array<float>(1024, [](u64 i) { return scrambled(i) * 0x1p-30F; });
    const auto regions = array<i8>(count, scrambled);
    fmt::print("{} cells:\n", count);
    compare("regionaddv", "regionaddv", "regionaddv.ptx", "regionaddv",
            {{(count + 255) / 256, 1, 1},
             256,
             {sums(), sums(), sums(), {table, 128}, {table, 384}, {table, 640}, regions, count}});
  }

  void kmeans(u32 coordinates, u32 count, u32 k) {
    const auto points = [&](u32 size) {
      return array<float>(coordinates * size, [=](u64 i) { return scrambled(i + size) * 0x1p-32F; });
    };
    const u32 groups = (count + 127) / 128;
    Call call{
        {groups, 1, 1}, 128, {coordinates, count, k, points(count), points(k), array<u32>(count, scrambled)}};
    fmt::print("{} objects of {} coordinates, and {} centres:\n", count, coordinates, k);
    compare("kmeans", "predict", "cuda_kmeans.ptx", "_Z7predictiiiPfS_Pi", call);
    call.arguments.emplace_back(array<u32>(groups, scrambled));
    compare("kmeans", "find_nearest_cluster", "cuda_kmeans.ptx", "_Z20find_nearest_clusteriiiPfS_PiS0_",
            call);
  }

 private:
  template <class T>
  std::span<T> array(u64 count, auto value) {
    std::byte* bytes = device_.memory().allocate(count * sizeof(T), emu::MemoryKind::Device);
    if (bytes == nullptr) throw std::bad_alloc();
    const std::span values(reinterpret_cast<T*>(bytes), count);
    for (u64 i = 0; i < count; ++i) values[i] = static_cast<T>(value(i));
    return values;
  }

  double emulate(const char* folder, const char* name, const Call& call) {
    const std::string source = fmt::format("{0}/asm/{1}/{1}.s", GCNKIT_SOURCE_DIR, folder);
    const auto module =
        device_.load(CodeObject::parse(assemble(source, {.target = device_.id()}).codeObject, source));
    std::vector<std::byte> packed;
    for (const Argument& argument : call.arguments) {
      const u64 value = reinterpret_cast<u64>(argument.array.data()) + argument.bits;
      const std::size_t size = argument.array.empty() ? sizeof(u32) : sizeof(u64);
      packed.resize((packed.size() + size - 1) / size * size + size);
      std::memcpy(&packed[packed.size() - size], &value, size);
    }
    const auto [x, y, z] = call.groups;
    const emu::Launch launch{
        .workItems = {x * call.groupSize, y, z}, .groupSize = {call.groupSize, 1, 1}, .arguments = packed};
    return medianOf([&] {
      const auto start = Clock::now();
      const emu::LaunchResult result =
          device_.launch(*module, *module->object().findKernel(name), launch,
                         {.checks = emu::Checks::Bounds, .engine = emu::Engine::Cuda});
      if (!result.diagnostics.empty()) throw std::runtime_error(render(result.diagnostics.front()));
      lastLaunchSeconds_ = secondsSince(start);
      return result.cardSeconds;
    });
  }

  // Leaves what each array holds afterwards in `results`, and the host's arrays as they were.
  double runPtx(const char* file, const char* name, const Call& call,
                std::vector<std::vector<std::byte>>& results) const {
    const Card card;
    std::vector<u64> values;
    values.reserve(call.arguments.size());
    u64 used = 0;
    for (const Argument& argument : call.arguments)
      values.push_back(std::exchange(used, used + (argument.array.size() + 255) / 256 * 256));
    const u64 start = card.workspace(used);
    std::vector<void*> pointers;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto& [bits, array] = call.arguments[i];
      if (!array.empty()) card.write(start + values[i], array.data(), array.size());
      values[i] = (array.empty() ? 0 : start + values[i]) + bits;
      pointers.push_back(&values[i]);
    }
    void* module = card.load(std::string(asText(readFile(ptxFolder_ + "/" + file, 16))));
    const auto [x, y, z] = call.groups;
    const double seconds = medianOf(
        [&] { return card.run(module, name, {{x, y, z}, call.groupSize, call.groupSize}, pointers.data()); });
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto& [bits, array] = call.arguments[i];
      results.emplace_back(array.size());
      if (!array.empty()) card.read(results.back().data(), values[i] - bits, array.size());
    }
    return seconds;
  }

  void compare(const char* folder, const char* name, const char* file, const char* original,
               const Call& call) {
    if (ptxFolder_.empty()) return fmt::print("{:>22} {:8.3f} ms\n", name, emulate(folder, name, call) * 1e3);
    std::vector<std::vector<std::byte>> expected;
    const double theirs = runPtx(file, original, call, expected);
    const double ours = emulate(folder, name, call);
    for (std::size_t i = 0; i < expected.size(); ++i)
      require(std::ranges::equal(call.arguments[i].array, expected[i]), name);
    fmt::print("{:>22} {:8.3f} ms, {:.2f} times the PTX's {:.3f} ms; at most {}: {}\n", name, ours * 1e3,
               ours / theirs, theirs * 1e3, kPtxGoal, ours <= kPtxGoal * theirs ? "met" : "MISSED");
  }

  void reportBandwidth(const char* name, double bytes, double seconds) const {
    const double share = bytes / seconds / bandwidth_;
    fmt::print("{:>22} {:8.3f} ms, {:.0f}% of the copy bandwidth; at least {:.0f}%: {}\n", name,
               seconds * 1e3, 100 * share, 100 * kBandwidthGoal, share >= kBandwidthGoal ? "met" : "MISSED");
  }

  emu::Device device_;
  std::string ptxFolder_;
  double bandwidth_ = 0;
  double lastLaunchSeconds_ = 0;
};

void run(std::span<char*> words) {
  std::string arch = "gfx942";
  std::string ptxFolder;
  for (; !words.empty(); words = words.subspan(2)) {
    const std::string_view option = words[0];
    if (words.size() < 2 || (option != "--arch" && option != "--ptx"))
      throw InputError("usage: gcnkit-card-bench [--arch TARGET] [--ptx FOLDER]");
    (option == "--arch" ? arch : ptxFolder) = words[1];
  }
  Bench bench(TargetId::parse(arch), ptxFolder);
  bench.division(100'000'007, 641);
  bench.division(61'234'567, 1'000'003);
  bench.copy(10'240, 10'000);
  bench.copy(7'777, 9'001);
  bench.regionaddv(50'000'017);
  bench.regionaddv(23'456'789);
  bench.kmeans(16, 4'000'037, 64);
  bench.kmeans(100, 1'000'003, 15);
  bench.kmeans(3, 8'000'009, 500);
  bench.kmeans(34, 2'000'003, 100);
  bench.gemm(4096);
}

}  // namespace
}  // namespace gcnkit::bench

int main(int argc, char** argv) try {
  gcnkit::bench::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "gcnkit-card-bench: %s\n", error.what());
  return 2;
}
