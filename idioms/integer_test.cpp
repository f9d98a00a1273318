#include "idiom.h"

namespace gcnkit::idioms {

KERNEL_TEST(sdwa_bytes, MultipliesSignedBytes) {
  const Buffer a(edgeValues<std::int8_t>(4 * kItems)), b(edgeValues<std::int8_t>(4 * kItems));
  const Buffer<std::int16_t> products(2 * kItems);
  launch("sdwa_bytes", kOneGroup, a, b, products);
  expect(products, [&](std::size_t i) { return a[2 * i] * b[2 * i + 1]; });
}

KERNEL_TEST(byte_permute, PicksBytes) {
  const Buffer a = anyBits(*this), b = anyBits(*this);
  const Buffer<u32> reversed(kItems), mixed(kItems);
  launch("byte_permute", kOneGroup, a, b, reversed, mixed);
  expect(reversed, [&](std::size_t i) { return __builtin_bswap32(a[i]); });
  expect(mixed, [&](std::size_t i) { return byteOf(a[i], 3) << 16 | byteOf(b[i], 0); });
}

KERNEL_TEST(bit_fields, MatchShiftsAndMasks) {
  const Buffer a(edgeValues<u32>(kItems)), b = anyBits(*this), c = anyBits(*this);
  const Buffer<u32> field(kItems), merged(kItems), rotated(kItems);
  launch("bit_fields", kOneGroup, a, b, c, field, merged, rotated);
  expect(field, [&](std::size_t i) { return static_cast<i32>(a[i] << 16) >> 21; });
  expect(merged, [&](std::size_t i) { return (a[i] & c[i]) | (b[i] & ~c[i]); });
  expect(rotated, [&](std::size_t i) { return std::rotr(a[i], 7); });
}

KERNEL_TEST(carry_chain, Adds64Bits) {
  const Buffer aLow(edgeValues<u32>(kItems)), aHigh(edgeValues<u32>(kItems));
  const Buffer bLow(edgeValues<u32>(kItems)), bHigh(edgeValues<u32>(kItems));
  const Buffer<u32> low(kItems), high(kItems), carry(kItems);
  launch("carry_chain", kOneGroup, aLow, aHigh, bLow, bHigh, low, high, carry);
  const auto sum = [&](std::size_t i) {
    return ((__uint128_t{aHigh[i]} + bHigh[i]) << 32) + aLow[i] + bLow[i];
  };
  expect(low, [&](std::size_t i) { return sum(i); });
  expect(high, [&](std::size_t i) { return sum(i) >> 32; });
  expect(carry, [&](std::size_t i) { return sum(i) >> 64; });
}

KERNEL_TEST(dot_bytes, Accumulates) {
  const Buffer a(edgeValues<u32>(kItems)), b(edgeValues<u32>(kItems)), c(edgeValues<u32>(kItems));
  const Buffer<u32> dot(kItems);
  launch("dot_bytes", kOneGroup, a, b, c, dot);
  expect(dot, [&](std::size_t i) {
    u32 sum = c[i];
    for (unsigned byte = 0; byte < 4; ++byte) sum += byteOf(a[i], byte) * byteOf(b[i], byte);
    return sum;
  });
}

KERNEL_TEST(packed_saturate, StopsAtTheLimits) {
  const Buffer a(edgeValues<std::int16_t>(2 * kItems)), b(edgeValues<std::int16_t>(2 * kItems));
  const Buffer<std::int16_t> sums(2 * kItems);
  launch("packed_saturate", kOneGroup, a, b, sums);
  expect(sums, [&](std::size_t i) { return std::clamp(a[i] + b[i], -32768, 32767); });
}

}  // namespace gcnkit::idioms
