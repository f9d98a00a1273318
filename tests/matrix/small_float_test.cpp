#include "isa/small_float.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "matrix/formats.h"

namespace gcnkit::isa {
namespace {

using llvm::APFloat;

const std::pair<std::string, SmallFloat> kFormats[] = {
    {"fp8", kFp8}, {"bf8", kBf8}, {"fp8fnuz", asFnuz(kFp8)}, {"bf8fnuz", asFnuz(kBf8)}, {"fp6", kFp6},
    {"bf6", kBf6}, {"fp4", kFp4}};

f32 valueOf(u32 code, const std::string& name, SmallFloat format) {
  return converted(APFloat(semanticsOf(name), llvm::APInt(format.bits(), code)), "f32").convertToFloat();
}

TEST(SmallFloat, EveryCodeDecodesAsInLlvm) {
  for (const auto& [name, format] : kFormats) {
    for (u32 code = 0; code < 1U << format.bits(); ++code) {
      const f32 expected = valueOf(code, name, format);
      const f32 actual = decodeSmall(format, code | ~0U << format.bits());
      EXPECT_TRUE(std::isnan(expected) ? std::isnan(actual) : fp::bitsOf(actual) == fp::bitsOf(expected))
          << name << " " << code;
    }
  }
}

// Every tie and its neighbours are among the floats whose low bits are 0, 1 or all ones.
TEST(SmallFloat, RoundsAsInLlvmUnderAnyScale) {
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
  for (const auto& [name, format] : kFormats) {
    for (u32 top = 0; top < 1U << 13; ++top) {
      for (const u32 low : {0U, 1U, (1U << 19) - 1}) {
        const auto value = bitCast<f32>(top << 19 | low);
        if (std::isnan(value) || (std::isinf(value) && format.specials == Specials::None)) continue;
        const int near = fp::exponentField(value) + static_cast<int>(random() % 40) - 20;
        for (const int scale : {int{kUnitScale}, std::clamp(near, 0, 254)}) {
          ASSERT_EQ(encodeSmall(format, value, {static_cast<u32>(scale)}),
                    codeOf(std::ldexp(double{value}, 127 - scale), name))
              << name << " " << value << " " << scale;
        }
      }
    }
  }
}

TEST(SmallFloat, StochasticRoundingIsUnbiased) {
  constexpr u32 kParts = 16;
  for (const auto& [name, format] : kFormats) {
    for (u32 code = 0; code < format.largest(); ++code) {
      const f32 below = valueOf(code, name, format);
      const f32 step = (valueOf(code + 1, name, format) - below) / kParts;
      for (u32 part = 0; part < kParts; ++part) {
        u32 sum = 0;
        for (u32 random = 0; random < kParts; ++random)
          sum += encodeSmall(format, below + step * part, {.stochastic = true, .random = random << 28});
        ASSERT_EQ(sum, code * kParts + part) << name;
      }
    }
  }
}

}  // namespace
}  // namespace gcnkit::isa
