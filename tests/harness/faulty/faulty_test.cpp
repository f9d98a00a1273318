// Tests that fail on purpose. harness_test.cpp runs them, and reads what they print.
#include "harness/harness.h"

using namespace gcnkit;

namespace {

constexpr MagicU31 kBy(7);
constexpr Grid kGrid{1, 64};

void divide(KernelTest& test, const auto& numer, const auto& quot, std::uint32_t magic = kBy.multiplier) {
  test.launch("divide", kGrid, numer, quot, kBy.divisor, magic, kBy.shift);
}

}  // namespace

KERNEL_TEST(faulty, WrongConstant) {
  const Buffer numer(uniformValues<std::uint32_t>(64, 1 << 30, 0x7fffffff));
  const Buffer<std::uint32_t> quot(64);
  divide(*this, numer, quot, kBy.multiplier + 1000);
  expect(quot, [&](std::size_t i) { return numer[i] / 7; });
}

KERNEL_TEST(faulty, NeverStored) {
  const Buffer<std::uint32_t> quot(65);
  divide(*this, Buffer(std::vector<std::uint32_t>(64)), quot);
  expect(quot, std::vector<std::uint32_t>(65));
}

KERNEL_TEST(faulty, Overrun) {
  divide(*this, Buffer(std::vector<std::uint32_t>(64)), Buffer<std::uint32_t>(60));
}

KERNEL_TEST(faulty, WrongElementType) { divide(*this, Buffer<float>(64), nullptr); }
KERNEL_TEST(faulty, NumberForPointer) { divide(*this, std::uint64_t{0}, nullptr); }
KERNEL_TEST(faulty, WideNumber) { launch("divide", kGrid, nullptr, nullptr, std::size_t{7}, 0, 0); }
KERNEL_TEST(faulty, TooFewArguments) { launch("divide", kGrid, nullptr); }
KERNEL_TEST(faulty, WrongGroupSize) { launch("divide", {1, 32}, nullptr, nullptr, 7, 0, 0); }
KERNEL_TEST(faulty, UnknownKernel) { launch("multiply", kGrid); }
KERNEL_TEST(faulty, ShortReference) { expect(Buffer<int>(3), std::vector<int>(2)); }
KERNEL_TEST(faulty, WritePastTheEnd) { Buffer<int>(3).write(2, {1, 2}); }
KERNEL_TEST(faulty, MissingFeature) { require(Feature::Mfma); }

KERNEL_TEST(faulty, BrokenSource) {
  define("BROKEN_SOURCE", 1);
  launch("divide", kGrid);
}

KERNEL_TEST(faulty, MissingWait) {
  define("NO_WAIT", 1);
  divide(*this, Buffer(std::vector<std::uint32_t>(64)), Buffer<std::uint32_t>(64));
}
