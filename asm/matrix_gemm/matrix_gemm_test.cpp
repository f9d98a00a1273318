#include <array>
#include <cmath>

#include "harness/harness.h"

using namespace gcnkit;

namespace {

using Sizes = std::array<unsigned, 3>;
using Halves = std::vector<_Float16>;

void checkProduct(KernelTest& test, Sizes sizes, const Halves& a, const Halves& b, Tolerance tolerance) {
  if (!test.target().has(Feature::Mfma) && !test.target().has(Feature::Wmma)) test.skip("needs mfma or wmma");
  const auto [m, n, k] = sizes;
  const Buffer<float> c(std::size_t{m} * n);
  test.launch("matrix_gemm", tiles({n, m}, {16, 16}, test.waveSize()), m, n, k, Buffer(a), Buffer(b), c);
  const std::vector<double> wideA(a.begin(), a.end());
  const std::vector<double> wideB(b.begin(), b.end());
  const auto element = [&](std::size_t at) {
    double sum = 0;
    for (std::size_t i = 0; i < k; ++i) sum += wideA[at / n * k + i] * wideB[i * n + at % n];
    return static_cast<float>(sum);
  };
  test.expect(c, element, tolerance);
}

}  // namespace

// The units differ in how they order and round a sum. One lost term would be over 0.5% of it.
KERNEL_TEST(matrix_gemm, AnyShape) {
  for (const auto [m, n, k] : {Sizes{1, 1, 1}, {3, 5, 0}, {16, 32, 16}, {17, 3, 15}, {37, 50, 41}}) {
    checkProduct(*this, {m, n, k}, uniformValues<_Float16>(std::size_t{m} * k, 1, 2),
                 uniformValues<_Float16>(std::size_t{k} * n, 1, 2), relative(1e-5));
  }
}

// An infinity just past the end of a row would turn that row to NaN, if it were only multiplied by 0.
KERNEL_TEST(matrix_gemm, KeepsRowsApart) { checkProduct(*this, {2, 1, 1}, {1, INFINITY}, {2}, exact()); }
