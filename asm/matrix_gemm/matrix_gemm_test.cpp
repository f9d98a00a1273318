#include <algorithm>
#include <cmath>

#include "../sgemm/product.h"

using namespace gcnkit;

namespace {

using Halves = std::vector<_Float16>;
using Wholes = std::vector<std::int8_t>;

// The units differ in how they order and round a sum, but small whole numbers add up exactly in all of them.
constexpr int kLargest = 16;

Buffer<float> multiply(KernelTest& test, const Sizes& sizes, const Halves& a, const Halves& b) {
  const auto [m, n, k] = sizes;
  Buffer<float> c(std::size_t{m} * n);
  test.launch("matrix_gemm", tiles({n, m}, {128, 128}, 256), m, n, k, Buffer(a), Buffer(b), c);
  return c;
}

Halves halvesOf(const Wholes& wholes) {
  _Float16 table[2 * kLargest + 1];  // a conversion is a library call
  for (int value = -kLargest; value <= kLargest; ++value) table[kLargest + value] = value;
  Halves halves(wholes.size());
  std::ranges::transform(wholes, halves.begin(), [&](int value) { return table[kLargest + value]; });
  return halves;
}

// Freivalds' test: C r = A (B' r) for a random r, modulo 2^64. It reads each element once. Returns the first
// row that fails, or else the last.
std::size_t suspectRow(KernelTest& test, const Sizes& sizes, const Wholes& a, const Wholes& b,
                       const std::vector<float>& c) {
  const auto [m, n, k] = sizes;
  std::vector<std::uint64_t> r(n);
  std::vector<std::uint64_t> br(k);
  for (std::size_t column = 0; column < n; ++column) {
    const std::uint64_t factor = r[column] = test.randomBits();
    for (std::size_t i = 0; i < k; ++i) br[i] += factor * b[column * k + i];
  }
  for (std::size_t row = 0; row < m; ++row) {
    std::uint64_t difference = 0;
    for (std::size_t column = 0; column < n; ++column) {
      const float element = c[row * n + column];
      const int whole = std::abs(element) <= 0x1p30F ? static_cast<int>(element) : 0;
      if (static_cast<float>(whole) != element) return row;
      difference += r[column] * whole;
    }
    for (std::size_t i = 0; i < k; ++i) difference -= br[i] * a[row * k + i];
    if (difference != 0) return row;
  }
  return m - 1;
}

// Every element counts. In a large product only a row that may be wrong is worked out, to say what is wrong.
void checkRandom(KernelTest& test, const Sizes& sizes) {
  constexpr std::size_t kMostTerms = 1 << 26;
  const auto [m, n, k] = sizes;
  const Wholes a = test.uniformValues<std::int8_t>(std::size_t{m} * k, -kLargest, kLargest);
  const Wholes b = test.uniformValues<std::int8_t>(std::size_t{n} * k, -kLargest, kLargest);
  const Buffer<float> c = multiply(test, sizes, halvesOf(a), halvesOf(b));
  const auto element = [&](std::size_t row, std::size_t column) {
    int sum = 0;
    for (std::size_t i = 0; i < k; ++i) sum += a[row * k + i] * b[column * k + i];
    return static_cast<float>(sum);
  };
  if (c.size() * k <= kMostTerms)
    return test.expect(c, [&](std::size_t at) { return element(at / n, at % n); });
  const std::size_t row = suspectRow(test, sizes, a, b, c.read());
  test.expect("row " + std::to_string(row) + " of C", c.read(row * n, n),
              [&](std::size_t column) { return element(row, column); });
}

}  // namespace

KERNEL_TEST(matrix_gemm, ChosenSize) { checkRandom(*this, chosenSizes(*this, {135, 131, 40})); }

KERNEL_TEST(matrix_gemm, Edges) {
  for (const Sizes& sizes : {Sizes{1, 1, 8}, {3, 5, 0}, {128, 128, 32}}) checkRandom(*this, sizes);
  // An infinity just past the end of a row would turn that row to NaN, if it were only multiplied by 0.
  Halves a(16, 1);
  a[8] = INFINITY;
  expect(multiply(*this, {2, 1, 8}, a, Halves(8, 2)), std::vector<float>{16, INFINITY});
}
