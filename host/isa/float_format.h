#pragma once

#include "isa/bits.h"

// The layout of f16, f32 and f64, and the operations on them that several families share.
namespace gcnkit::isa::fp {

template <class BitsType, class SignedType, class WideType, int kFraction>
struct Layout {
  using Bits = BitsType;
  using Signed = SignedType;
  // What the host computes in. A sum, product, quotient or root of f16 values, rounded to f32 and then to
  // f16, is the same as one rounded once.
  using Wide = WideType;

  static constexpr int kFractionBits = kFraction;
  static constexpr int kBias = (1 << (kBitsOf<Bits> - kFraction - 2)) - 1;
  static constexpr Bits kSign = Bits{1} << (kBitsOf<Bits> - 1);
  static constexpr Bits kMagnitude = kSign - 1;
  static constexpr Bits kSmallestNormal = Bits{1} << kFraction;
  static constexpr Bits kInfinity = kSign - kSmallestNormal;
  static constexpr Bits kOne = Bits{kBias} << kFraction;
  static constexpr Bits kQuiet = kSmallestNormal / 2;
  static constexpr Bits kDefaultNan = kSign | kInfinity | kQuiet;
};

// clang-format off
template <class T> struct Format;
template <> struct Format<f16> : Layout<u16, i16, f32, 10> {};
template <> struct Format<f32> : Layout<u32, i32, f32, 23> {};
template <> struct Format<f64> : Layout<u64, i64, f64, 52> {};

template <class T> using Bits = typename Format<T>::Bits;
template <class T> using Signed = typename Format<T>::Signed;
template <class T> using Wide = typename Format<T>::Wide;

template <class T> constexpr Bits<T> bitsOf(T x) { return bitCast<Bits<T>>(x); }
template <class T> constexpr T fromBits(Bits<T> bits) { return bitCast<T>(bits); }
template <class T> constexpr Wide<T> wide(T x) { return x; }
template <class T> constexpr T narrow(Wide<T> x) { return static_cast<T>(x); }

template <class T> constexpr Bits<T> signOf(T x) { return bitsOf(x) & Format<T>::kSign; }
template <class T> constexpr Bits<T> magnitudeOf(T x) { return bitsOf(x) & Format<T>::kMagnitude; }
template <class T> constexpr Signed<T> exponentField(T x) { return magnitudeOf(x) >> Format<T>::kFractionBits; }
template <class T> constexpr T absolute(T x) { return fromBits<T>(magnitudeOf(x)); }
template <class T> constexpr T quieted(T x) { return fromBits<T>(bitsOf(x) | Format<T>::kQuiet); }

template <class T> constexpr bool isZero(T x) { return magnitudeOf(x) == 0; }
template <class T> constexpr bool isTiny(T x) { return (bitsOf(x) & Format<T>::kInfinity) == 0; }  // zero or denormal
template <class T> constexpr bool isFinite(T x) { return magnitudeOf(x) < Format<T>::kInfinity; }
template <class T> constexpr bool isInfinite(T x) { return magnitudeOf(x) == Format<T>::kInfinity; }
template <class T> constexpr bool isNan(T x) { return magnitudeOf(x) > Format<T>::kInfinity; }
template <class T> constexpr bool isSignalling(T x) { return isNan(x) && (bitsOf(x) & Format<T>::kQuiet) == 0; }

template <class T> inline constexpr T kInfinity = fromBits<T>(Format<T>::kInfinity);
template <class T> inline constexpr T kLargest = fromBits<T>(Format<T>::kInfinity - 1);
template <class T> inline constexpr T kDefaultNan = fromBits<T>(Format<T>::kDefaultNan);
// clang-format on

template <class T>
constexpr T flushed(T x) {
  return fromBits<T>(bitsOf(x) & (isTiny(x) ? Format<T>::kSign : static_cast<Bits<T>>(-1)));
}

// Of a normal number's exponent.
template <class T>
constexpr T powerOfTwo(Signed<T> exponent) {
  return fromBits<T>(static_cast<Bits<T>>(exponent + Format<T>::kBias) << Format<T>::kFractionBits);
}

template <class T>
constexpr T limited(T x, T lowest, T highest) {
  const T raised = x > lowest ? x : lowest;  // a NaN becomes `lowest`
  return raised < highest ? raised : highest;
}

constexpr f32 widened(bf16 x) { return bitCast<f32>(u32{x.bits} << 16); }

constexpr bf16 nearestBf16(f32 x) {
  const u32 bits = isNan(x) ? bitsOf(quieted(x)) : bitsOf(x) + 0x7fff + (bitsOf(x) >> 16 & 1);
  return {static_cast<u16>(bits >> 16)};
}

template <class T>
T fused(T a, T b, T c) {
  return __builtin_elementwise_fma(a, b, c);
}

// a + b, with its last bit set if it is inexact. A narrower format then rounds it as it would the exact sum.
inline f32 sumRoundedToOdd(f32 a, f32 b) {
  const f32 sum = a + b;
  const f32 fromB = sum - a;
  const f32 error = (a - (sum - fromB)) + (b - fromB);
  const u32 towardZero = bitsOf(sum) - ((bitsOf(sum) ^ bitsOf(error)) >> 31);
  return absolute(error) > 0 ? fromBits<f32>(towardZero | 1) : sum;
}

template <>
inline f16 fused(f16 a, f16 b, f16 c) {
  return narrow<f16>(sumRoundedToOdd(wide(a) * wide(b), wide(c)));
}

// The values of MODE's two rounding fields.
enum class Rounding : u8 { Nearest, Up, Down, TowardZero };

template <class T>
constexpr Rounding roundingOf(Mode mode) {
  return static_cast<Rounding>(mode.value >> (sizeof(T) == 4 ? 0 : 2) & 3);
}

// A function of single values, on both halves of pairs.
template <auto kFunction, class... T>
[[gnu::always_inline]] inline auto onHalves(Pair<T>... sources) {
  return Pair<decltype(kFunction(sources.low...))>{kFunction(sources.low...), kFunction(sources.high...)};
}

}  // namespace gcnkit::isa::fp
