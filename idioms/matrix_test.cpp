#include "idiom.h"

namespace gcnkit::idioms {

namespace {

// Small whole numbers, so that the product is exact however the unit rounds and orders its sums.
Buffer<_Float16> smallMatrix(KernelTest& test) {
  const std::vector<int> values = test.uniformValues(16 * 16, -9, 9);
  return Buffer(std::vector<_Float16>(values.begin(), values.end()));
}

void expectProduct(KernelTest& test, const char* idiom) {
  const Buffer aRows = smallMatrix(test), bColumns = smallMatrix(test);
  const Buffer<float> product(16 * 16);
  test.launch(idiom, {1, test.waveSize()}, aRows, bColumns, product);
  test.expect(product, [&](std::size_t i) {
    float sum = 0;
    for (std::size_t k = 0; k < 16; ++k)
      sum += static_cast<float>(aRows[i / 16 * 16 + k] * bColumns[i % 16 * 16 + k]);
    return sum;
  });
}

}  // namespace

KERNEL_TEST(matrix_mfma, Multiplies) { expectProduct(*this, "matrix_mfma"); }

KERNEL_TEST(matrix_wmma, Multiplies) { expectProduct(*this, "matrix_wmma"); }

}  // namespace gcnkit::idioms
