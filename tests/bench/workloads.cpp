#include "workloads.h"

#include <cblas.h>

#include <bit>
#include <cstring>
#include <random>

namespace gcnkit::bench {

extern "C" NativeFunction magic_division, integer_chain, fma_chain, gathers, f16_chain, f64_chain, atomics,
    dpp_reduction, tiled_sgemm;
extern "C" NativeFunction divergent_loop, lds_reduction, lds_transpose, lds_lookups, lds_sort;
extern "C" NativeFunction integer_chain_tuned, fma_chain_tuned, gathers_tuned, f16_chain_tuned,
    f64_chain_tuned;

namespace {

constexpr std::uint32_t kMi = 1 << 20;
constexpr std::uint32_t kDivisor = 1000003;
constexpr std::uint32_t kShift = std::bit_width(kDivisor - 1);
constexpr std::uint32_t kMagic = (((1ULL << kShift) - kDivisor) << 32) / kDivisor + 1;
constexpr std::uint32_t kChains = kMi / 2;
constexpr std::uint32_t kTableEntries = 1 << 16;  // stays in cache, so that memory latency hides no overhead
constexpr std::uint32_t kBins = 4096;
constexpr std::uint32_t kSgemmSide = 512;
constexpr std::uint32_t kMatrixSide = 1024;

template <typename T, auto fromRandomWord, unsigned seed>
Input randomInput(std::size_t count) {
  return {
      count * sizeof(T), [](std::span<std::byte> bytes) {
        std::mt19937 random(seed);  // NOLINT(bugprone-random-generator-seed): every run gets the same work
        for (std::size_t at = 0; at < bytes.size(); at += sizeof(T)) {
          const auto value = static_cast<T>(fromRandomWord(random()));
          std::memcpy(&bytes[at], &value, sizeof value);
        }
      }};
}

std::uint32_t anyWord(std::uint32_t word) { return word; }
std::uint32_t word31(std::uint32_t word) { return word >> 1; }
// Keeps a chain clear of overflow, denormals and a fixed point.
double nearlyMinusOne(std::uint32_t word) { return word * 0x1p-39 - 1; }
double anyFraction(std::uint32_t word) { return word * 0x1p-32; }
// Makes a GEMM exact, whatever the order of its sums.
int smallInteger(std::uint32_t word) { return static_cast<int>(word % 17) - 8; }

void openBlasGemm(void* out, const void* a, const void* b, std::uint32_t n, std::uint32_t, std::uint32_t,
                  std::uint32_t) {
  const auto side = static_cast<int>(n);
  openblas_set_num_threads(1);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, side, side, side, 1, static_cast<const float*>(a),
              side, static_cast<const float*>(b), side, 0, static_cast<float*>(out), side);
}

std::vector<Build> allBuilds() { return {{"gfx906", 64}, {"gfx942", 64}, {"gfx1100", 32}, {"gfx1100", 64}}; }

template <typename T>
Workload floatChain(const char* kernel, NativeFunction* native, NativeFunction* tuned,
                    std::optional<double> goal) {
  return {.kernel = kernel,
          .native = native,
          .tuned = tuned,
          .goal = goal,
          .compiledGoal = goal ? std::optional(2.0) : std::nullopt,
          .builds = allBuilds(),
          .n = kChains,
          .outputBytes = kChains * sizeof(T),
          .a = randomInput<T, anyFraction, 1>(kChains),
          .b = randomInput<T, nearlyMinusOne, 2>(2)};
}

Workload matrixGemm(const char* kernel, Build build, std::optional<double> goal) {
  constexpr std::size_t kElements = kMatrixSide * kMatrixSide;
  return {.kernel = kernel,
          .native = openBlasGemm,
          .goal = goal,
          .builds = {build},
          .n = kMatrixSide,
          .groups = kElements / (128 * 128),
          .outputBytes = kElements * 4,
          .a = randomInput<_Float16, smallInteger, 1>(kElements),
          .b = randomInput<_Float16, smallInteger, 2>(kElements),
          .nativeA = randomInput<float, smallInteger, 1>(kElements),
          .nativeB = randomInput<float, smallInteger, 2>(kElements)};
}

Workload checked(const char* kernel, NativeFunction* native, unsigned groups, unsigned itemsOfGroup = 256) {
  constexpr unsigned kTable = 256;
  const std::uint32_t n = groups * itemsOfGroup;
  return {.kernel = kernel,
          .native = native,
          .builds = {{"gfx942", 64}, {"gfx1100", 32}, {"gfx942", 64, false}, {"gfx1100", 32, false}},
          .n = n,
          .groups = groups,
          .outputBytes = n * 4,
          .a = randomInput<std::uint32_t, anyWord, 1>(n),
          .b = randomInput<std::uint32_t, anyWord, 2>(kTable)};
}

}  // namespace

const std::vector<Workload>& checkedWorkloads() {
  static const std::vector<Workload> workloads = {
      checked("divergent_loop", divergent_loop, 512), checked("lds_reduction", lds_reduction, 2048),
      checked("lds_transpose", lds_transpose, 1024, 32 * 32), checked("lds_lookups", lds_lookups, 256),
      checked("lds_sort", lds_sort, 256)};
  return workloads;
}

const std::vector<Workload>& allWorkloads() {
  const auto words = randomInput<std::uint32_t, anyWord, 1>;
  constexpr std::size_t kSgemmElements = kSgemmSide * kSgemmSide;
  static const std::vector<Workload> workloads = {
      {.kernel = "magic_division",
       .native = magic_division,
       .goal = 4,
       .compiledGoal = 2,
       .builds = allBuilds(),
       .n = 16 * kMi,
       .parameters = {kDivisor, kMagic, kShift},
       .outputBytes = 16 * kMi * 8,
       .a = randomInput<std::uint32_t, word31, 1>(16 * kMi)},
      {.kernel = "integer_chain",
       .native = integer_chain,
       .tuned = integer_chain_tuned,
       .goal = 6,
       .compiledGoal = 2,
       .builds = allBuilds(),
       .n = kChains,
       .parameters = {0x9e3779b1},
       .outputBytes = kChains * 4,
       .a = words(kChains)},
      floatChain<float>("fma_chain", fma_chain, fma_chain_tuned, 8),
      {.kernel = "gathers",
       .native = gathers,
       .tuned = gathers_tuned,
       .goal = 6,
       .compiledGoal = 2,
       .builds = allBuilds(),
       .n = kMi,
       .parameters = {kTableEntries - 1},
       .outputBytes = kMi * 4,
       .a = words(kMi),
       .b = randomInput<std::uint32_t, anyWord, 2>(kTableEntries)},
      floatChain<_Float16>("f16_chain", f16_chain, f16_chain_tuned, {}),
      floatChain<double>("f64_chain", f64_chain, f64_chain_tuned, {}),
      {.kernel = "atomics",
       .native = atomics,
       .builds = allBuilds(),
       .n = 4 * kMi,
       .parameters = {kBins - 1},
       .outputBytes = kBins * 4,
       .a = words(4 * kMi)},
      {.kernel = "dpp_reduction",
       .native = dpp_reduction,
       .builds = allBuilds(),
       .n = 8 * kMi,
       .outputBytes = 8 * kMi / 32 * 4,
       .a = words(8 * kMi)},
      {.kernel = "tiled_sgemm",
       .native = tiled_sgemm,
       .compiledGoal = 3,
       .builds = allBuilds(),
       .n = kSgemmSide,
       .groups = kSgemmElements / (64 * 64),
       .outputBytes = kSgemmElements * 4,
       .a = randomInput<float, smallInteger, 1>(kSgemmElements),
       .b = randomInput<float, smallInteger, 2>(kSgemmElements)},
      matrixGemm("mfma_gemm", {"gfx942", 64}, 4),
      matrixGemm("wmma_gemm", {"gfx1100", 32}, {}),
  };
  return workloads;
}

}  // namespace gcnkit::bench
