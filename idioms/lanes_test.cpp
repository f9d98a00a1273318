#include "idiom.h"

namespace gcnkit::idioms {

namespace {

// For an idiom with one input and one output. The reference takes the input and a work-item's index.
void expectLanes(KernelTest& test, const char* idiom, u32 (*reference)(const Buffer<u32>&, std::size_t)) {
  const Buffer value = anyBits(test);
  const Buffer<u32> result(kItems);
  test.launch(idiom, kOneGroup, value, result);
  test.expect(result, [&](std::size_t i) { return reference(value, i); });
}

}  // namespace

KERNEL_TEST(dpp_quad_swap, FindsEachMaximum) {
  expectLanes(*this, "dpp_quad_swap", [](const Buffer<u32>& value, std::size_t i) {
    return std::max({value[i], value[i ^ 1], value[i ^ 2], value[i ^ 3]});
  });
}

KERNEL_TEST(dpp_row_scan, ScansEachRow) {
  expectLanes(*this, "dpp_row_scan", [](const Buffer<u32>& value, std::size_t i) {
    u32 scan = 0;
    for (std::size_t lane = i / 16 * 16; lane <= i; ++lane) scan ^= value[lane];
    return scan;
  });
}

KERNEL_TEST(dpp_wave_shift, ReadsThePreviousLane) {
  expectLanes(*this, "dpp_wave_shift",
              [](const Buffer<u32>& value, std::size_t i) { return i % 64 == 0 ? ~0U : value[i - 1]; });
}

KERNEL_TEST(dpp8_shuffle, ReversesThreeBits) {
  expectLanes(*this, "dpp8_shuffle", [](const Buffer<u32>& value, std::size_t i) {
    return value[(i & ~5U) | (i & 1) << 2 | (i & 4) >> 2];
  });
}

KERNEL_TEST(permlane_cross_rows, ReadsTheOtherRow) {
  expectLanes(*this, "permlane_cross_rows", [](const Buffer<u32>& value, std::size_t i) {
    return value[(i / 16 ^ 1) * 16 + (i + 1) % 16];
  });
}

KERNEL_TEST(permute_scatter, SendsToFiveTimesTheLane) {
  expectLanes(*this, "permute_scatter", [](const Buffer<u32>& value, std::size_t i) {
    return value[i / 32 * 32 + i * 13 % 32];  // 5 * 13 is 1, modulo 32
  });
}

KERNEL_TEST(swizzle_butterfly, SumsEach32) {
  expectLanes(*this, "swizzle_butterfly", [](const Buffer<u32>& value, std::size_t i) {
    u32 sum = 0;
    for (std::size_t lane = 0; lane < 32; ++lane) sum += value[i / 32 * 32 + lane];
    return sum;
  });
}

KERNEL_TEST(permute_gather, ReadsTheChosenLane) {
  const Buffer value = anyBits(*this), source = anyBits(*this);
  const Buffer<u32> gathered(kItems);
  launch("permute_gather", kOneGroup, value, source, gathered);
  expect(gathered, [&](std::size_t i) { return value[i / 32 * 32 + source[i] % 32]; });
}

KERNEL_TEST(waterfall, LooksUp) {
  const Buffer table = anyBits(*this), index(uniformValues<u32>(kItems, 0, 40));
  const Buffer<u32> found(kItems);
  launch("waterfall", kOneGroup, table, index, found);
  expect(found, [&](std::size_t i) { return table[index[i]]; });
}

}  // namespace gcnkit::idioms
