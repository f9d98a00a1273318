#pragma once

#include "isa/float_format.h"

// Reciprocals, roots, exponentials, logarithms and sines, each within the error that the manuals allow.
namespace gcnkit::isa {
namespace fp {

// first + x * (rest...)
template <class T, class... Rest>
[[gnu::always_inline]] inline T polynomial(T x, f64 first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return static_cast<T>(first);
  } else {
    return fused(polynomial(x, rest...), x, static_cast<T>(first));
  }
}

inline constexpr f64 kLn2 = 0.693147180559945309;
inline constexpr f64 kTwoPi = 6.283185307179586477;

// The Taylor series' x^n / n!
constexpr f64 taylorTerm(f64 x, int n) { return n == 0 ? 1 : taylorTerm(x, n - 1) * x / n; }
template <int kPower>
inline constexpr f64 kExpTerm = taylorTerm(kLn2, kPower);
template <int kPower>
inline constexpr f64 kSinTerm = taylorTerm(kTwoPi, kPower) * (kPower % 4 == 1 ? 1 : -1);

// clang-format off
template <class T> T reciprocal(T x) { return 1 / x; }
template <class T> T squareRoot(T x) { return __builtin_elementwise_sqrt(x); }
template <class T> T reciprocalRoot(T x) { return static_cast<T>(1 / squareRoot<f64>(x)); }
// clang-format on

[[gnu::always_inline]] inline f32 exponential(f32 x) {
  // Far enough to overflow, and to underflow to zero without making a denormal, which hosts are slow at.
  const f32 bounded = x < -126 ? -200 : limited(x, -126.0F, 200.0F);
  const f32 whole = __builtin_elementwise_roundeven(bounded);
  const f32 power = polynomial(bounded - whole, 1, kExpTerm<1>, kExpTerm<2>, kExpTerm<3>, kExpTerm<4>,
                               kExpTerm<5>, kExpTerm<6>, kExpTerm<7>);
  const auto exponent = static_cast<i32>(whole);
  const f32 result = power * powerOfTwo<f32>(exponent >> 1) * powerOfTwo<f32>(exponent - (exponent >> 1));
  return x < kInfinity<f32> ? result : x + x;
}

// With x = m * 2^e and m within a factor of sqrt(2) of 1, ln m = 2 atanh((m - 1) / (m + 1)).
[[gnu::always_inline]] inline f32 logarithm(f32 x) {
  constexpr u32 kRootOfHalf = 0x3f3504f3;
  const u32 offset = bitsOf(x) - kRootOfHalf;
  const f64 m = fromBits<f32>((offset & 0x7fffff) + kRootOfHalf);
  const f64 s = (m - 1) / (m + 1);
  const f64 atanh = s * polynomial(s * s, 1, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11);
  const auto result = static_cast<f32>(fused<f64>(atanh, 2 / kLn2, static_cast<i32>(offset) >> 23));
  const f32 special = x == 0 ? -kInfinity<f32> : x < 0 ? kDefaultNan<f32> : x + x;
  return x > 0 && x < kInfinity<f32> ? result : special;
}

// Angles are in turns. This one is at most a quarter.
[[gnu::always_inline]] inline f32 sineOfQuarter(f64 angle) {
  return static_cast<f32>(angle * polynomial(angle * angle, kSinTerm<1>, kSinTerm<3>, kSinTerm<5>,
                                             kSinTerm<7>, kSinTerm<9>, kSinTerm<11>, kSinTerm<13>,
                                             kSinTerm<15>));
}

[[gnu::always_inline]] inline f32 sine(f32 x) {
  const f32 angle = x == 0 ? x : x - __builtin_elementwise_roundeven(x);
  const f32 result =
      sineOfQuarter(absolute(angle) > 0.25F ? __builtin_copysignf(0.5F, angle) - angle : angle);
  return isInfinite(x) ? kDefaultNan<f32> : result;
}

[[gnu::always_inline]] inline f32 cosine(f32 x) {
  const f32 result = sineOfQuarter(0.25 - absolute(x - __builtin_elementwise_roundeven(x)));
  return isInfinite(x) ? kDefaultNan<f32> : result;
}

template <auto kFunction>
[[gnu::always_inline]] inline f32 withoutDenormals(f32 x) {
  return flushed(kFunction(flushed(x)));
}

template <auto kFunction>
[[gnu::always_inline]] inline f16 throughSingle(f16 x) {
  return narrow<f16>(kFunction(wide(x)));
}

// gfx8 takes a finite angle of more than 256 turns as zero.
template <auto kFunction>
[[gnu::always_inline]] inline f32 withBoundedAngle(f32 x) {
  return kFunction(absolute(x) > 256 && isFinite(x) ? 0 : x);
}

}  // namespace fp

inline constexpr auto v_rcp_f32 = fp::withoutDenormals<fp::reciprocal<f32>>;
inline constexpr auto v_sqrt_f32 = fp::withoutDenormals<fp::squareRoot<f32>>;
inline constexpr auto v_rsq_f32 = fp::withoutDenormals<fp::reciprocalRoot<f32>>;
inline constexpr auto v_exp_f32 = fp::withoutDenormals<fp::exponential>;
inline constexpr auto v_log_f32 = fp::withoutDenormals<fp::logarithm>;
inline constexpr auto v_sin_f32 = fp::sine;
inline constexpr auto v_cos_f32 = fp::cosine;
inline constexpr auto v_sin_f32_bounded = fp::withBoundedAngle<fp::sine>;
inline constexpr auto v_cos_f32_bounded = fp::withBoundedAngle<fp::cosine>;
inline constexpr auto v_rcp_iflag_f32 = v_rcp_f32;
inline constexpr auto v_exp_legacy_f32 = v_exp_f32;
inline constexpr auto v_log_legacy_f32 = v_log_f32;

inline constexpr auto v_rcp_f16 = fp::throughSingle<fp::reciprocal<f32>>;
inline constexpr auto v_sqrt_f16 = fp::throughSingle<fp::squareRoot<f32>>;
inline constexpr auto v_rsq_f16 = fp::throughSingle<fp::reciprocalRoot<f32>>;
inline constexpr auto v_exp_f16 = fp::throughSingle<fp::exponential>;
inline constexpr auto v_log_f16 = fp::throughSingle<fp::logarithm>;
inline constexpr auto v_sin_f16 = fp::throughSingle<fp::sine>;
inline constexpr auto v_cos_f16 = fp::throughSingle<fp::cosine>;
inline constexpr auto v_sin_f16_bounded = fp::throughSingle<v_sin_f32_bounded>;
inline constexpr auto v_cos_f16_bounded = fp::throughSingle<v_cos_f32_bounded>;

inline constexpr auto v_rcp_f64 = fp::reciprocal<f64>;
inline constexpr auto v_sqrt_f64 = fp::squareRoot<f64>;
inline constexpr auto v_rsq_f64 = fp::reciprocalRoot<f64>;

inline constexpr auto v_s_rcp_f16 = v_rcp_f16;
inline constexpr auto v_s_rcp_f32 = v_rcp_f32;
inline constexpr auto v_s_sqrt_f16 = v_sqrt_f16;
inline constexpr auto v_s_sqrt_f32 = v_sqrt_f32;
inline constexpr auto v_s_rsq_f16 = v_rsq_f16;
inline constexpr auto v_s_rsq_f32 = v_rsq_f32;
inline constexpr auto v_s_exp_f16 = v_exp_f16;
inline constexpr auto v_s_exp_f32 = v_exp_f32;
inline constexpr auto v_s_log_f16 = v_log_f16;
inline constexpr auto v_s_log_f32 = v_log_f32;

}  // namespace gcnkit::isa
