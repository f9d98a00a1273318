#pragma once

#include "isa/float_format.h"

// The steps around a Newton-Raphson division: scale the operands, scale the quotient back, and fix special
// cases.
namespace gcnkit::isa {
namespace fp {

template <class T>
inline constexpr Signed<T> kDivisionScale = sizeof(T) == 4 ? 64 : 128;

// `x` is the denominator or the numerator. The flag says that only one of the two is scaled.
template <class T>
[[gnu::always_inline]] inline Flagged<T> scaleForDivision(T x, T denominator, T numerator) {
  constexpr T kUp = powerOfTwo<T>(kDivisionScale<T>);
  constexpr T kDown = powerOfTwo<T>(-kDivisionScale<T>);
  constexpr T kLargestInvertible = powerOfTwo<T>(Format<T>::kBias - 1);
  constexpr Signed<T> kWideGap = sizeof(T) == 4 ? 96 : 768;
  // The manuals give 23 for f32, which loses a bit of some remainders.
  constexpr Signed<T> kSmallExponent = Format<T>::kFractionBits + 1;

  const bool hugeQuotient = exponentField(numerator) - exponentField(denominator) >= kWideGap;
  const bool tinyQuotient = absolute(numerator) * kLargestInvertible < absolute(denominator);
  const bool tinyReciprocal = absolute(denominator) > kLargestInvertible;

  T factor = exponentField(numerator) <= kSmallExponent || isTiny(denominator) ? kUp : 1;
  if (tinyQuotient) factor = x == numerator ? kUp : 1;
  if (tinyReciprocal) factor = tinyQuotient && x != denominator ? 1 : kDown;
  if (hugeQuotient) factor = x == denominator ? kUp : 1;
  const bool hasZero = isZero(denominator) || isZero(numerator);
  return {hasZero ? kDefaultNan<T> : x * factor, !hasZero && (hugeQuotient || tinyQuotient)};
}

// The last correction of `quotient`, scaled back. A result that becomes a denormal is still rounded once.
template <class T>
[[gnu::always_inline]] inline T finishDivision(T a, T b, T quotient, Vcc wasScaled, Mode mode) {
  constexpr T kUp = powerOfTwo<T>(kDivisionScale<T>);
  constexpr T kDown = powerOfTwo<T>(-kDivisionScale<T>);
  constexpr T kHalfStep = powerOfTwo<T>(kDivisionScale<T> - Format<T>::kBias - Format<T>::kFractionBits);
  const T factor = !wasScaled.value ? 1 : absolute(quotient) >= 2 ? kUp : kDown;
  const T sum = fused(a, b, quotient);

  // Rounding twice goes wrong only if the first lands halfway between two denormals.
  const T error = fused(a, b, quotient - sum);
  const bool halfway = factor == kDown && absolute(sum - sum * factor * kUp) == kHalfStep;
  const T nudged = fromBits<T>(signOf(error) == signOf(sum) ? bitsOf(sum) + 1 : bitsOf(sum) - 1);
  return (halfway && error != 0 && roundingOf<T>(mode) == Rounding::Nearest ? nudged : sum) * factor;
}

template <class T>
[[gnu::always_inline]] inline T fixQuotient(T quotient, T denominator, T numerator, Mode mode) {
  const Bits<T> sign = signOf(denominator) ^ signOf(numerator);
  Bits<T> magnitude = magnitudeOf(quotient);
  if constexpr (sizeof(T) > 2) {
    const Rounding rounding = roundingOf<T>(mode);
    const bool awayFromZero = sign != 0 ? rounding == Rounding::Down : rounding == Rounding::Up;
    if (!isFinite(quotient))
      magnitude = Format<T>::kInfinity - (awayFromZero || rounding == Rounding::Nearest ? 0 : 1);
    if (exponentField(denominator) - exponentField(numerator) > Format<T>::kBias + Format<T>::kFractionBits) {
      magnitude = awayFromZero ? 1 : 0;
    }
  }
  const bool toZero = isInfinite(denominator) || isZero(numerator);
  const bool toInfinity = isZero(denominator) || isInfinite(numerator);
  Bits<T> result = sign | (toInfinity ? Format<T>::kInfinity : toZero ? 0 : magnitude);
  if (toZero && toInfinity) result = Format<T>::kDefaultNan;
  if (isNan(denominator)) result = bitsOf(quieted(denominator));
  if (isNan(numerator)) result = bitsOf(quieted(numerator));
  return fromBits<T>(result);
}

}  // namespace fp

inline constexpr auto v_div_scale_f32 = fp::scaleForDivision<f32>;
inline constexpr auto v_div_scale_f64 = fp::scaleForDivision<f64>;
inline constexpr auto v_div_fmas_f32 = fp::finishDivision<f32>;
inline constexpr auto v_div_fmas_f64 = fp::finishDivision<f64>;
inline constexpr auto v_div_fixup_f16 = fp::fixQuotient<f16>;
inline constexpr auto v_div_fixup_f32 = fp::fixQuotient<f32>;
inline constexpr auto v_div_fixup_f64 = fp::fixQuotient<f64>;
inline constexpr auto v_div_fixup_legacy_f16 = v_div_fixup_f16;

}  // namespace gcnkit::isa
