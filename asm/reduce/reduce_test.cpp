#include <numeric>

#include "harness/harness.h"

using namespace gcnkit;

namespace {

void checkSum(KernelTest& test, const std::vector<float>& values, const Grid& grid, Tolerance tolerance) {
  const Buffer x(values);
  const Buffer<float> sums(grid.groups.x);
  const Buffer<float> total(1);
  test.launch("reduce", grid, static_cast<unsigned>(x.size()), x, sums);
  test.launch("reduce", {1, 256}, grid.groups.x, sums, total);
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  test.expect(total, std::vector{static_cast<float>(sum)}, tolerance);
}

}  // namespace

// Small whole numbers add up exactly in any order, so one lost or repeated element shows.
KERNEL_TEST(reduce, CountsEachElementOnce) {
  for (const unsigned n : {0, 1, 257, 10'000}) {
    const std::vector<int> whole = uniformValues(n, 1, 100);
    for (const Grid grid : {Grid{1, 64}, {7, 100}, {3, 1024}}) {
      checkSum(*this, {whole.begin(), whole.end()}, grid, exact());
    }
  }
}

KERNEL_TEST(reduce, IsCloseToTheTrueSum) {
  const std::size_t n = number("size", 0, 0xffffffff).value_or(30'000);
  checkSum(*this, uniformValues(n, 0.0F, 1.0F), {cover(n, 1 << 14).groups, 256}, relative(1e-5));
}
