#include <array>
#include <cmath>

#include "harness/harness.h"

using namespace gcnkit;

namespace {

using Sizes = std::array<unsigned, 3>;

// The kernel adds along k in order, with one rounding a term, so the match is exact.
void checkProduct(KernelTest& test, Sizes sizes, const std::vector<float>& a, const std::vector<float>& b) {
  const auto [m, n, k] = sizes;
  const Buffer<float> c(std::size_t{m} * n);
  test.launch("sgemm", tiles({n, m}, {64, 64}, {16, 16}), m, n, k, Buffer(a), Buffer(b), c);
  test.expect(c, [&](std::size_t at) {
    float sum = 0;
    for (std::size_t i = 0; i < k; ++i) sum = std::fma(a[at / n * k + i], b[i * n + at % n], sum);
    return sum;
  });
}

}  // namespace

KERNEL_TEST(sgemm, AnyShape) {
  for (const auto [m, n, k] : {Sizes{1, 1, 1}, {3, 5, 0}, {64, 64, 32}, {65, 3, 17}, {70, 131, 37}}) {
    checkProduct(*this, {m, n, k}, uniformValues(std::size_t{m} * k, -1.0F, 1.0F),
                 uniformValues(std::size_t{k} * n, -1.0F, 1.0F));
  }
}

// An infinity just past the end of a row would turn that row to NaN, if it were only multiplied by 0.
KERNEL_TEST(sgemm, KeepsRowsApart) { checkProduct(*this, {2, 1, 1}, {1, INFINITY}, {2}); }
