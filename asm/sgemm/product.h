#pragma once

// What the tests of the two GEMMs share.

#include <array>

#include "harness/harness.h"

namespace gcnkit {

using Sizes = std::array<unsigned, 3>;  // m, n and k

// `--set size=4096` sets all three sizes, and `--set m=...`, `n` or `k` one of them.
inline Sizes chosenSizes(const KernelTest& test, const Sizes& defaults) {
  constexpr unsigned kMost = 1 << 15;
  const auto size = [&](const char* name, unsigned otherwise) -> unsigned {
    return test.number(name, 0, kMost).value_or(test.number("size", 0, kMost).value_or(otherwise));
  };
  return {size("m", defaults[0]), size("n", defaults[1]), size("k", defaults[2])};
}

// Compares C with `element(row, column)`. A large product would take the host minutes, so it is sampled: C is
// cut into equal runs, and one seeded element of each is compared.
void expectProduct(KernelTest& test, const Buffer<float>& c, const Sizes& sizes, const auto& element,
                   Tolerance tolerance) {
  constexpr std::size_t kTerms = 1 << 26;
  const std::size_t n = sizes[1];
  const std::size_t run = c.size() * sizes[2] / kTerms + 1;
  const std::vector<float> all = c.read();
  std::vector<float> actual;
  std::vector<float> expected;
  for (std::size_t first = 0; first < all.size(); first += run) {
    const std::size_t at = first + test.randomBits() % std::min(run, all.size() - first);
    actual.push_back(all[at]);
    expected.push_back(element(at / n, at % n));
  }
  test.expect(run == 1 ? "C" : "a sample of C", actual, expected, tolerance);
}

}  // namespace gcnkit
