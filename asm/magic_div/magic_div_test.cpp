#include "harness/harness.h"

using namespace gcnkit;

namespace {

constexpr std::uint32_t kDivisors[] = {1, 2, 3, 7, 10, 641, 65'537, 0x7fffffff, 0x80000000};

// Edge values up to `most`, a third of them moved to a multiple of the divisor or to just below one.
std::vector<std::uint32_t> numerators(KernelTest& test, std::uint32_t count, std::uint32_t divisor,
                                      std::uint32_t most) {
  std::vector<std::uint32_t> values = test.edgeValues<std::uint32_t>(count);
  for (std::size_t i = 0; i < count; ++i) {
    values[i] &= most;
    if (i % 3 == 2 && values[i] >= divisor) values[i] -= values[i] % divisor + i % 2;
  }
  return values;
}

void check(KernelTest& test, std::string_view kernel, const Grid& grid, std::uint32_t count,
           std::uint32_t divisor) {
  const bool fullRange = kernel != "kernel_func";
  const Buffer numer(numerators(test, count, divisor, fullRange ? 0xffffffff : 0x7fffffff));
  const Buffer<std::uint32_t> quot(count);
  const Buffer<std::uint32_t> rem(count);
  if (fullRange) {
    test.launch(kernel, grid, numer, quot, rem, MagicU32(divisor), count);
  } else {
    const MagicU31 by(divisor);
    test.launch(kernel, grid, numer, quot, rem, divisor, by.multiplier, by.shift, count);
  }
  test.expect(quot, [&](std::size_t i) { return numer[i] / divisor; });
  test.expect(rem, [&](std::size_t i) { return numer[i] % divisor; });
}

constexpr const char* kKernels[] = {"kernel_func", "magic_div_u32", "magic_div_scalar"};

}  // namespace

KERNEL_TEST(magic_div, Divisors) {
  for (const char* kernel : kKernels) {
    for (const std::uint32_t divisor : kDivisors) check(*this, kernel, {2, 128}, 1000, divisor);
  }
  check(*this, "magic_div_u32", {2, 128}, 1000, 0xffffffff);
  check(*this, "magic_div_scalar", {2, 128}, 1000, 0xffffffff);
}

KERNEL_TEST(magic_div, CountsAndGrids) {
  for (const char* kernel : kKernels) {
    for (const std::uint32_t count : {0, 1, 63, 64, 65, 1025}) {
      for (const Grid& grid : {Grid{1, 1}, Grid{3, 100}, Grid{2, 1024}}) check(*this, kernel, grid, count, 7);
    }
  }
  check(*this, "kernel_func", {256, 256}, 100'000, 7);
}

// Arrays past 4 GiB take several windows. Small windows take the same path.
KERNEL_TEST(magic_div, SeveralWindows) {
  define("WINDOW", 200);
  for (const char* kernel : kKernels) {
    for (const std::uint32_t count : {199, 200, 201, 600, 1001}) {
      for (const Grid& grid : {Grid{2, 64}, Grid{5, 96}}) check(*this, kernel, grid, count, 7);
    }
  }
}

// The remainders replace the numerators, and the host holds one part at a time, so that `--set
// count=1100000000` can take the arrays past 4 GiB in 9 GB of memory.
KERNEL_TEST(magic_div, InPlace) {
  constexpr std::size_t kPart = 1 << 16;
  const auto count = static_cast<std::uint32_t>(number("count", 0, 0xffffffff).value_or(70'000));
  const auto numerator = [](std::size_t i) { return static_cast<std::uint32_t>(i * 2'654'435'761); };
  Buffer<std::uint32_t> values(count);
  const Buffer<std::uint32_t> quot(count);
  for (std::size_t first = 0; first < count; first += kPart) {
    std::vector<std::uint32_t> part(std::min(kPart, count - first));
    for (std::size_t i = 0; i < part.size(); ++i) part[i] = numerator(first + i);
    values.write(first, part);
  }
  launch("magic_div_u32", {256, 256}, values, quot, values, MagicU32(7), count);
  for (std::size_t first = 0; first < count; first += kPart) {
    const std::size_t size = std::min(kPart, count - first);
    const std::string from = " + " + std::to_string(first) + ")";
    expect("(quot" + from, quot.read(first, size), [&](std::size_t i) { return numerator(first + i) / 7; });
    expect("(rem" + from, values.read(first, size), [&](std::size_t i) { return numerator(first + i) % 7; });
  }
}
