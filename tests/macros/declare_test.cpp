#include <array>

#include "harness/harness.h"

using namespace gcnkit;

namespace {

using Words = std::vector<std::uint32_t>;

void checkReport(KernelTest& test, const char* kernel, const Words& expected) {
  const Buffer<std::uint32_t> out(expected.size());
  test.launch(kernel, {1, 1}, out);
  test.expect(out, expected);
}

}  // namespace

KERNEL_TEST(declare, ArgumentsOfEveryType) {
  struct Triple {
    std::uint32_t first, second, third;
  };
  struct Layout {  // the compiler's own layout of the same list
    char c;
    void* out;
    unsigned char uc;
    short sh;
    unsigned char uc2;
    _Float16 h;
    float f;
    double d;
    unsigned short us;
    Triple triple;
    long l;
    void* unused;
    MagicU64 big;
    int last;
  };
  const Words expected = {0xfffffffb,
                          200,
                          0xfffffed4,
                          9,
                          0xbc00,
                          0x3fc00000,
                          0,
                          0x40000000,
                          0xfff0,
                          11,
                          13,
                          0xfffffffe,
                          0xffffffff,
                          0,
                          77,
                          1,
                          offsetof(Layout, last)};
  const Buffer<std::uint32_t> out(expected.size());
  launch("every_type", {1, 1}, std::int8_t{-5}, out, std::uint8_t{200}, std::int16_t{-300}, std::uint8_t{9},
         static_cast<_Float16>(-1), 1.5F, 2.0, std::uint16_t{0xfff0}, Triple{11, 12, 13}, std::int64_t{-2},
         nullptr, MagicU64(77), 1);
  expect(out, expected);
  launch("no_arguments", {1, 1});
}

KERNEL_TEST(declare, Builtins) {
  for (const Grid& grid : {Grid{{2, 3, 4}, {5, 7, 3}}, Grid{3, 70}, Grid{{1, 2}, {1, 1024}}}) {
    const auto& [groups, size, lds] = grid;
    Words expected;
    for (std::uint32_t z = 0; z < groups.z * size.z; ++z) {
      for (std::uint32_t y = 0; y < groups.y * size.y; ++y) {
        for (std::uint32_t x = 0; x < groups.x * size.x; ++x) {
          expected.insert(expected.end(), {x % size.x, x / size.x, size.x, groups.x, y % size.y, y / size.y,
                                           size.y, groups.y, z % size.z, z / size.z, size.z, groups.z});
        }
      }
    }
    const Buffer<std::uint32_t> out(expected.size());
    launch("builtins", grid, out);
    expect(out, expected);
  }
}

KERNEL_TEST(declare, Scopes) { checkReport(*this, "scopes", {1, 2, 3, 4, 5, 6, 7, 8, 9}); }

KERNEL_TEST(declare, Denormals) {
  checkReport(*this, "denormals_1", {10});
  checkReport(*this, "denormals_0", {0});
}

KERNEL_TEST(declare, Agprs) {
  require(Feature::Agprs);
  checkReport(*this, "accumulators", {7, 9});
}

KERNEL_TEST(declare, ArgumentsInBatches) {
  const Buffer<std::uint32_t> out(9);
  launch("in_batches", {1, 1}, out, std::array<std::uint32_t, 100>{}, std::int8_t{-3}, std::uint16_t{60'000},
         std::array<std::uint32_t, 3>{4, 5, 6}, 7U);
  expect(out, Words{-3U, 60'000, 4, 6, 7, 1, -3U, 0, 0});
}

KERNEL_TEST(declare, FreedRegistersAreTakenAgain) {
  const Buffer<std::uint32_t> out(3);
  launch("freed", {1, 1}, 1U, 2U, out);
  expect(out, Words{0, 0, ~0U});
}
