#include <cmath>

#include "product.h"

using namespace gcnkit;

namespace {

// The kernel adds along k in order, with one rounding a term, so the match is exact.
void check(KernelTest& test, const Sizes& sizes, const std::vector<float>& a, const std::vector<float>& b) {
  const auto [m, n, k] = sizes;
  const Buffer<float> c(std::size_t{m} * n);
  test.launch("sgemm", tiles({n, m}, {128, 128}, {16, 16}), m, n, k, Buffer(a), Buffer(b), c);
  const auto element = [&](std::size_t row, std::size_t column) {
    float sum = 0;
    for (std::size_t i = 0; i < k; ++i) sum = std::fma(a[row * k + i], b[i * n + column], sum);
    return sum;
  };
  expectProduct(test, c, sizes, element, exact());
}

void checkRandom(KernelTest& test, const Sizes& sizes) {
  const auto [m, n, k] = sizes;
  const std::vector<float> a = test.uniformValues(std::size_t{m} * k, -1.0F, 1.0F);
  check(test, sizes, a, test.uniformValues(std::size_t{k} * n, -1.0F, 1.0F));
}

}  // namespace

KERNEL_TEST(sgemm, ChosenSize) { checkRandom(*this, chosenSizes(*this, {135, 131, 37})); }

KERNEL_TEST(sgemm, Edges) {
  for (const Sizes& sizes : {Sizes{1, 1, 1}, {3, 5, 0}, {128, 128, 16}, {65, 3, 17}})
    checkRandom(*this, sizes);
  // An infinity just past the end of a row would turn that row to NaN, if it were only multiplied by 0.
  check(*this, {2, 1, 1}, {1, INFINITY}, {2});
}
