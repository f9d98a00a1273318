#include <bit>
#include <cmath>

#include "harness/harness.h"
#include "harness/recorded.h"

using namespace gcnkit;

namespace {

constexpr std::size_t kRegions = 256;
constexpr std::size_t kRegionZero = 128;

float add(float a, float b) { return std::isnan(a + b) ? std::bit_cast<float>(0x7fffffff) : a + b; }

// The rows of `dst` are `pitch` apart, and those of `lut` kRegions.
void addRegions(KernelTest& test, const Grid& grid, const Buffer<float>& dst, std::size_t pitch,
                const Buffer<float>& lut, const Buffer<std::int8_t>& regions, int n) {
  test.launch("regionaddv", grid, dst, dst.at(pitch), dst.at(2 * pitch), lut.at(kRegionZero),
              lut.at(kRegions + kRegionZero), lut.at(2 * kRegions + kRegionZero), regions, n);
}

void check(KernelTest& test, const Grid& grid, int n, std::size_t pitch) {
  const Buffer dst(test.edgeValues<float>(2 * pitch + std::max(n, 0) + 1));
  const Buffer lut(test.edgeValues<float>(3 * kRegions));
  const Buffer regions(test.edgeValues<std::int8_t>(std::max(n, 0)));
  std::vector<float> expected = dst.read();
  for (std::size_t row = 0; row < 3; ++row) {
    for (int i = 0; i < n; ++i) {
      float& sum = expected[row * pitch + i];
      sum = add(sum, lut[row * kRegions + kRegionZero + regions[i]]);
    }
  }
  addRegions(test, grid, dst, pitch, lut, regions, n);
  test.expect(dst, expected, bitwise());
}

}  // namespace

KERNEL_TEST(regionaddv, MatchesReference) {
  for (const int n : {-1, 0, 1, 65, 3000}) {
    for (const Grid& grid : {Grid{12, 256}, Grid{{7, 5}, 100}, Grid{{1, 4}, 1024}})
      check(*this, grid, n, 3001);
  }
}

KERNEL_TEST(regionaddv, OneArrayForAllThree) { check(*this, {3, 128}, 300, 0); }

KERNEL_TEST(regionaddv, MatchesTheOriginal) {
  for (const Recorded& run :
       Recorded::find(setting("golden").value_or("../../tests/golden"), "regionaddv-")) {
    const Buffer dst(run.array<float>("in_dst"));
    addRegions(*this, {{run.number("grid", 0), run.number("grid", 1)}, run.number("block")}, dst,
               dst.size() / 3, Buffer(run.array<float>("in_lut")),
               Buffer(run.array<std::int8_t>("in_regions")), run.number("N"));
    expect(run.name() + "/dst", dst.read(), run.array<float>("out_dst"), bitwise());
  }
}
