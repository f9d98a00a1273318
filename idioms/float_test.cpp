#include "idiom.h"

namespace gcnkit::idioms {

namespace {

i32 saturate(double whole) {
  return std::isnan(whole) ? 0 : static_cast<i32>(std::clamp(whole, -0x1p31, 0x1p31 - 1));
}

// E4M3 has a bias of 7, no infinity, and a NaN of each sign.
float fromE4m3(u32 byte) {
  const int exponent = byte >> 3 & 15, fraction = byte & 7;
  if (exponent == 15 && fraction == 7) return NAN;
  const float magnitude = exponent == 0 ? std::ldexp(fraction, -9) : std::ldexp(8 + fraction, exponent - 10);
  return byte >= 0x80 ? -magnitude : magnitude;
}

}  // namespace

KERNEL_TEST(packed_f16, AddsAQuarterTurn) {
  const Buffer a(edgeValues<_Float16>(2 * kItems)), b(edgeValues<_Float16>(2 * kItems));
  const Buffer<_Float16> sum(2 * kItems);
  launch("packed_f16", kOneGroup, a, b, sum);
  expect(sum, [&](std::size_t i) { return i % 2 == 0 ? a[i] - b[i + 1] : a[i] + b[i - 1]; });
}

KERNEL_TEST(packed_f32, MatchesFma) {
  const Buffer x(edgeValues<float>(2 * kItems)), y(edgeValues<float>(2 * kItems));
  launch("packed_f32", kOneGroup, x, y);
  expect(y, [&](std::size_t i) { return std::fma(x[i], x[i], y[i]); });
}

KERNEL_TEST(float_modifiers, Clamps) {
  const Buffer a(uniformValues(kItems, -2.0F, 2.0F)), b(uniformValues(kItems, -1.0F, 1.0F));
  const Buffer c(uniformValues(kItems, 0.0F, 1.0F));
  const Buffer<float> result(kItems);
  launch("float_modifiers", kOneGroup, a, b, c, result);
  expect(result,
         [&](std::size_t i) { return std::clamp(std::fma(std::abs(a[i]), -b[i], c[i]), 0.0F, 1.0F); });
}

KERNEL_TEST(transcendental, IsWithinAnUlp) {
  const Buffer x(uniformValues(kItems, 0.01F, 100.0F));
  const Buffer<float> twiceInverse(kItems);
  launch("transcendental", kOneGroup, x, twiceInverse);
  expect(twiceInverse, [&](std::size_t i) { return 2 / x[i]; }, ulps(1));
}

KERNEL_TEST(dual_issue, AddsAndMultiplies) {
  if (target().has(Feature::DualIssue) && waveSize() != 32) skip("needs waves of 32");
  const Buffer a(edgeValues<float>(kItems)), b(edgeValues<float>(kItems));
  const Buffer<float> sum(kItems), product(kItems);
  launch("dual_issue", kOneGroup, a, b, sum, product);
  expect(sum, [&](std::size_t i) { return a[i] + b[i]; });
  expect(product, [&](std::size_t i) { return a[i] * b[i]; });
}

KERNEL_TEST(convert_to_integer, Saturates) {
  for (const auto& values : {edgeValues<float>(kItems), uniformValues(kItems, -9.0F, 9.0F)}) {
    const Buffer x(values);
    const Buffer<i32> cut(kItems), nearest(kItems);
    launch("convert_to_integer", kOneGroup, x, cut, nearest);
    expect(cut, [&](std::size_t i) { return saturate(std::trunc(x[i])); });
    expect(nearest, [&](std::size_t i) { return saturate(std::nearbyint(x[i])); });
  }
}

KERNEL_TEST(convert_f16, RoundsToNearest) {
  const Buffer a(edgeValues<float>(kItems)), b(uniformValues(kItems, -70'000.0F, 70'000.0F));
  const Buffer<_Float16> pair(2 * kItems);
  launch("convert_f16", kOneGroup, a, b, pair);
  expect(pair, [&](std::size_t i) { return static_cast<_Float16>(i % 2 == 0 ? a[i / 2] : b[i / 2]); });
}

KERNEL_TEST(convert_fp8, WidensEveryByte) {
  std::vector<u32> bytes(kItems);
  for (u32 i = 0; i < kItems; ++i) bytes[i] = (255 - i) << 8 | i;
  const Buffer<float> first(kItems), second(kItems);
  launch("convert_fp8", kOneGroup, Buffer(bytes), first, second);
  expect(first, [](std::size_t i) { return fromE4m3(i); });
  expect(second, [](std::size_t i) { return fromE4m3(255 - i); });
}

}  // namespace gcnkit::idioms
