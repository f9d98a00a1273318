#include <cmath>

#include "harness/harness.h"

using namespace gcnkit;

KERNEL_TEST(saxpy, MatchesFma) {
  for (const unsigned n : {0, 1, 255, 257, 20'000}) {
    const float a = uniformValues(1, -4.0F, 4.0F)[0];
    const Buffer x(edgeValues<float>(n));
    const Buffer y(edgeValues<float>(n));
    launch("saxpy", cover(n), n, a, x, y);
    expect(y, [&](std::size_t i) { return std::fma(a, x[i], y[i]); });
  }
}
