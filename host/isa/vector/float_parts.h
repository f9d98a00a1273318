#pragma once

#include "isa/float_format.h"

// Rounding to whole numbers, and taking a float's fraction, mantissa and exponent.
namespace gcnkit::isa {
namespace fp {

// A rounded f16. Without the sum, clang would round in f16 itself, one lane at a time.
template <class T>
T whole(Wide<T> rounded, T source) {
  if constexpr (sizeof(T) == 2) return fromBits<T>(magnitudeOf(narrow<T>(rounded + 0)) | signOf(source));
  return narrow<T>(rounded);
}

// clang-format off
template <class T> T truncated(T x) { return whole(__builtin_elementwise_trunc(wide(x)), x); }
template <class T> T roundedUp(T x) { return whole(__builtin_elementwise_ceil(wide(x)), x); }
template <class T> T roundedDown(T x) { return whole(__builtin_elementwise_floor(wide(x)), x); }
template <class T> T roundedToEven(T x) { return whole(__builtin_elementwise_roundeven(wide(x)), x); }
// clang-format on

template <class T>
T fraction(T x) {
  constexpr Wide<T> kBelowOne = fromBits<T>(Format<T>::kOne - 1);
  const Wide<T> rest = wide(x) - __builtin_elementwise_floor(wide(x));
  return narrow<T>(rest > kBelowOne ? kBelowOne : rest);
}

// x is mantissa * 2^exponent, with the mantissa in [0.5, 1). Zero, infinity and NaN have exponent 0.
template <class T>
struct Parts {
  T mantissa;
  Signed<T> exponent;
};

template <class T>
[[gnu::always_inline]] inline Parts<T> partsOf(T x) {
  constexpr Signed<T> kLift = 64;
  constexpr Bits<T> kHalf = Format<T>::kOne - Format<T>::kSmallestNormal;
  const T normal = x * (isTiny(x) ? powerOfTwo<T>(kLift) : 1);
  const T mantissa = fromBits<T>((bitsOf(normal) & ~Format<T>::kInfinity) | kHalf);
  const Signed<T> exponent = exponentField(normal) - Format<T>::kBias + 1 - (isTiny(x) ? kLift : 0);
  const bool ordinary = isFinite(x) && !isZero(x);
  return {ordinary ? mantissa : x, ordinary ? exponent : 0};
}

template <class T>
T mantissaOf(T x) {
  return narrow<T>(partsOf(wide(x)).mantissa);
}

template <class T, class Exponent>
Exponent exponentOf(T x) {
  return static_cast<Exponent>(partsOf(wide(x)).exponent);
}

// Of the two multiplications only the second can round.
template <class T>
[[gnu::always_inline]] inline T scaled(T x, i32 exponent) {
  constexpr i32 kFar = Format<T>::kBias + 2 * Format<T>::kFractionBits;  // past the range at either end
  const Parts<T> parts = partsOf(x);
  const i32 total =
      limited(static_cast<i32>(parts.exponent) + limited(exponent, -2 * kFar, 2 * kFar), -kFar, kFar);
  return parts.mantissa * powerOfTwo<T>(total >> 1) * powerOfTwo<T>(total - (total >> 1));
}

}  // namespace fp

inline constexpr auto v_trunc_f16 = fp::truncated<f16>;
inline constexpr auto v_trunc_f32 = fp::truncated<f32>;
inline constexpr auto v_trunc_f64 = fp::truncated<f64>;
inline constexpr auto v_ceil_f16 = fp::roundedUp<f16>;
inline constexpr auto v_ceil_f32 = fp::roundedUp<f32>;
inline constexpr auto v_ceil_f64 = fp::roundedUp<f64>;
inline constexpr auto v_floor_f16 = fp::roundedDown<f16>;
inline constexpr auto v_floor_f32 = fp::roundedDown<f32>;
inline constexpr auto v_floor_f64 = fp::roundedDown<f64>;
inline constexpr auto v_rndne_f16 = fp::roundedToEven<f16>;
inline constexpr auto v_rndne_f32 = fp::roundedToEven<f32>;
inline constexpr auto v_rndne_f64 = fp::roundedToEven<f64>;
inline constexpr auto v_fract_f16 = fp::fraction<f16>;
inline constexpr auto v_fract_f32 = fp::fraction<f32>;
inline constexpr auto v_fract_f64 = fp::fraction<f64>;

inline constexpr auto v_frexp_mant_f16 = fp::mantissaOf<f16>;
inline constexpr auto v_frexp_mant_f32 = fp::mantissaOf<f32>;
inline constexpr auto v_frexp_mant_f64 = fp::mantissaOf<f64>;
inline constexpr auto v_frexp_exp_i16_f16 = fp::exponentOf<f16, i16>;
inline constexpr auto v_frexp_exp_i32_f32 = fp::exponentOf<f32, i32>;
inline constexpr auto v_frexp_exp_i32_f64 = fp::exponentOf<f64, i32>;

inline f16 v_ldexp_f16(f16 x, i16 exponent) {
  return fp::narrow<f16>(fp::wide(x) * fp::powerOfTwo<f32>(fp::limited<i32>(exponent, -64, 64)));
}
inline constexpr auto v_ldexp_f32 = fp::scaled<f32>;
inline constexpr auto v_ldexp_f64 = fp::scaled<f64>;

namespace fp {

// The first 1,201 bits after the point of 2/pi, and zeros.
inline constexpr u64 kTwoOverPi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000, 0x0000000000000000,
    0x0000000000000000};

}  // namespace fp

// 53 bits of 2/pi, at their own weight. Those that would only add whole turns to x * 2/pi are skipped.
inline f64 v_trig_preop_f64(f64 x, u32 segment) {
  const auto exponent = static_cast<i32>(fp::exponentField(x));
  const i32 skipped = static_cast<i32>(segment & 31) * 53 + maximum(exponent - 1077, 0);
  const u64* words = fp::kTwoOverPi + minimum(skipped / 64, 19);
  const u64 window = words[0] << skipped % 64 | words[1] >> 1 >> (63 - skipped % 64);
  return fp::scaled(static_cast<f64>(static_cast<i64>(window >> 11)),
                    (exponent >= 1968 ? 128 : 0) - 53 - skipped);
}

inline constexpr auto s_trunc_f16 = v_trunc_f16;
inline constexpr auto s_trunc_f32 = v_trunc_f32;
inline constexpr auto s_ceil_f16 = v_ceil_f16;
inline constexpr auto s_ceil_f32 = v_ceil_f32;
inline constexpr auto s_floor_f16 = v_floor_f16;
inline constexpr auto s_floor_f32 = v_floor_f32;
inline constexpr auto s_rndne_f16 = v_rndne_f16;
inline constexpr auto s_rndne_f32 = v_rndne_f32;

}  // namespace gcnkit::isa
