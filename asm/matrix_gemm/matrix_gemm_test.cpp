#include <cmath>

#include "../sgemm/product.h"

using namespace gcnkit;

namespace {

using Halves = std::vector<_Float16>;

void check(KernelTest& test, const Sizes& sizes, const Halves& a, const Halves& b) {
  const auto [m, n, k] = sizes;
  const Buffer<float> c(std::size_t{m} * n);
  test.launch("matrix_gemm", tiles({n, m}, {128, 128}, 256), m, n, k, Buffer(a), Buffer(b), c);
  const auto element = [&](std::size_t row, std::size_t column) {
    float sum = 0;
    for (std::size_t i = 0; i < k; ++i) sum += static_cast<float>(a[row * k + i]) * b[column * k + i];
    return sum;
  };
  expectProduct(test, c, sizes, element, exact());
}

// The units differ in how they order and round a sum, but small whole numbers add up exactly in all of them.
void checkRandom(KernelTest& test, const Sizes& sizes) {
  const auto matrix = [&](std::size_t rows) {
    const std::vector<short> whole = test.uniformValues<short>(rows * sizes[2], -16, 16);
    return Halves(whole.begin(), whole.end());
  };
  const Halves a = matrix(sizes[0]);
  check(test, sizes, a, matrix(sizes[1]));
}

}  // namespace

KERNEL_TEST(matrix_gemm, ChosenSize) { checkRandom(*this, chosenSizes(*this, {135, 131, 40})); }

KERNEL_TEST(matrix_gemm, Edges) {
  for (const Sizes& sizes : {Sizes{1, 1, 8}, {3, 5, 0}, {128, 128, 32}}) checkRandom(*this, sizes);
  // An infinity just past the end of a row would turn that row to NaN, if it were only multiplied by 0.
  Halves a(16, 1);
  a[8] = INFINITY;
  check(*this, {2, 1, 8}, a, Halves(8, 2));
}
