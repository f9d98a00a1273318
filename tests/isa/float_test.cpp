// Properties of the float definitions on seeded random values, against the host's own arithmetic.

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "isa/vector/float_arithmetic.h"
#include "isa/vector/float_division.h"
#include "isa/vector/float_parts.h"
#include "isa/vector/float_transcendental.h"

namespace gcnkit::isa {
namespace {

constexpr int kSamples = 20000;

// Any exponent, and a fraction that is often nearly all zeros or ones.
template <class T>
T randomFloat(std::mt19937_64& random) {
  const u64 run = (fp::Format<T>::kSmallestNormal - 1) >> random() % 4 << random() % 3;
  const u64 bits = random();
  const u64 choices[] = {bits, bits, bits | run, bits & ~run, bits & ~u64{fp::Format<T>::kInfinity}};
  return fp::fromBits<T>(choices[random() % std::size(choices)]);
}

template <class T>
bool same(T a, T b) {
  return fp::isNan(a) ? fp::isNan(b) : fp::bitsOf(a) == fp::bitsOf(b);
}

// The sequences that clang emits.
template <class T>
T divide(T numerator, T denominator) {
  const T d = fp::scaleForDivision(denominator, denominator, numerator).value;
  const auto [n, scaled] = fp::scaleForDivision(numerator, denominator, numerator);
  T r = sizeof(T) == 4 ? v_rcp_f32(d) : v_rcp_f64(d);
  r = std::fma(std::fma(-d, r, T{1}), r, r);
  if (sizeof(T) == 8) r = std::fma(std::fma(-d, r, T{1}), r, r);
  T q = n * r;
  if (sizeof(T) == 4) q = std::fma(std::fma(-d, q, n), r, q);
  q = fp::finishDivision(std::fma(-d, q, n), r, q, {scaled}, {});
  return fp::fixQuotient(q, denominator, numerator, {});
}

template <class T>
void checkDivision() {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int sample = 0; sample < kSamples; ++sample) {
    const T d = randomFloat<T>(random);
    // Every other quotient is close to halfway between two denormals.
    const T halfway = (std::abs(d) * std::numeric_limits<T>::denorm_min()) * (random() % 1000 + T{0.5});
    const T n = sample % 2 == 0 ? randomFloat<T>(random) : std::nextafter(halfway, randomFloat<T>(random));
    ASSERT_TRUE(same(divide(n, d), n / d)) << std::hexfloat << n << " / " << d;
  }
}

TEST(Float, DivisionIsCorrectlyRounded) {
  checkDivision<f32>();
  checkDivision<f64>();
}

TEST(Float, HalfFmaRoundsOnce) {
  std::mt19937_64 random(2);  // NOLINT(bugprone-random-generator-seed)
  for (int sample = 0; sample < kSamples; ++sample) {
    const f16 a = randomFloat<f16>(random);
    const f16 b = randomFloat<f16>(random);
    const f16 c = randomFloat<f16>(random);
    const auto expected = static_cast<f16>(std::fma(f64{a}, f64{b}, f64{c}));  // f64 has bits to spare
    ASSERT_TRUE(same(v_fma_f16(a, b, c), expected)) << f64{a} << " * " << f64{b} << " + " << f64{c};
  }
}

TEST(Float, LdexpAndFrexpAgreeWithTheHost) {
  std::mt19937_64 random(3);  // NOLINT(bugprone-random-generator-seed)
  for (int sample = 0; sample < kSamples; ++sample) {
    const f32 single = randomFloat<f32>(random);
    const f64 x = randomFloat<f64>(random);
    int exponent = static_cast<int>(random() % 4400) - 2200;
    ASSERT_TRUE(same(v_ldexp_f32(single, exponent / 7), std::ldexp(single, exponent / 7))) << single;
    ASSERT_TRUE(same(v_ldexp_f64(x, exponent), std::ldexp(x, exponent))) << x;
    ASSERT_TRUE(same(v_frexp_mant_f64(x), std::frexp(x, &exponent))) << x;
    ASSERT_EQ(v_frexp_exp_i32_f64(x), std::isfinite(x) ? exponent : 0) << x;
  }
}

f64 errorInUlps(f32 value, f64 exact) {
  return std::abs(value - exact) / std::ldexp(1.0, std::ilogb(exact) - 23);
}

TEST(Float, TranscendentalsAreWithinOneUlp) {
  std::mt19937_64 random(4);  // NOLINT(bugprone-random-generator-seed)
  for (int sample = 0; sample < kSamples; ++sample) {
    const f32 x = std::ldexp(std::uniform_real_distribution<f32>(1, 1.9F)(random),
                             static_cast<int>(random() % 20) - 13);
    const f64 angle = 2 * M_PI * x;
    ASSERT_LT(errorInUlps(v_exp_f32(x), std::exp2(f64{x})), 1) << x;
    ASSERT_LT(errorInUlps(v_exp_f32(-x), std::exp2(f64{-x})), 1) << x;
    ASSERT_LT(errorInUlps(v_log_f32(x), std::log2(f64{x})), 0.51) << x;
    ASSERT_LT(errorInUlps(v_rsq_f32(x), 1 / std::sqrt(f64{x})), 0.51) << x;
    if (std::fmod(x, 0.25F) == 0) continue;  // the host's pi is not exact
    ASSERT_LT(errorInUlps(v_sin_f32(x), std::sin(angle)), 0.6) << x;
    ASSERT_LT(errorInUlps(v_cos_f32(x), std::cos(angle)), 0.6) << x;
  }
}

TEST(Float, EveryHalfTranscendentalIsNearlyCorrectlyRounded) {
  for (u32 bits = 0; bits <= 0xffff; ++bits) {
    const auto half = fp::fromBits<f16>(bits);
    if (!fp::isFinite(half)) continue;
    const f64 x = half;
    const f64 angle = 2 * M_PI * std::remainder(x, 1);
    const std::pair<f16, f64> results[] = {{v_rcp_f16(half), 1 / x},
                                           {v_sqrt_f16(half), std::sqrt(x)},
                                           {v_rsq_f16(half), 1 / std::sqrt(x)},
                                           {v_exp_f16(half), std::exp2(x)},
                                           {v_log_f16(half), std::log2(x)},
                                           {v_sin_f16(half), std::sin(angle)},
                                           {v_cos_f16(half), std::cos(angle)}};
    for (const auto& [value, exact] : results) {
      if (same(value, static_cast<f16>(exact))) continue;
      const f64 ulp = std::ldexp(1.0, std::max(std::ilogb(exact), -14) - 10);
      ASSERT_LT(std::abs(f64{value} - exact) / ulp, 0.51) << x << " should give " << exact;
    }
  }
}

}  // namespace
}  // namespace gcnkit::isa
