#pragma once

#include "isa/float_format.h"

// Minima, maxima and medians. In all of them -0 is less than +0.
namespace gcnkit::isa {
namespace fp {

// Which of two numbers is chosen, and what a NaN does.
enum class Pick : u8 { Min, Max };
enum class Nans : u8 {
  ByMode,    // a NaN is skipped, but in IEEE mode a signalling one is the result
  Skipped,   // IEEE 754-2019 minimumNumber
  Returned,  // IEEE 754-2019 minimum
};

// An integer that sorts as the float does.
template <class T>
constexpr Signed<T> rank(T x) {
  const auto bits = bitCast<Signed<T>>(x);
  return bits < 0 ? bits ^ Format<T>::kMagnitude : bits;
}

template <class T, Pick kPick, Nans kNans>
[[gnu::always_inline]] inline T choose(T a, T b, Mode mode) {
  const bool firstWins = kPick == Pick::Min ? rank(a) < rank(b) : rank(a) > rank(b);
  Bits<T> result = firstWins ? bitsOf(a) : bitsOf(b);
  if constexpr (kNans == Nans::Returned) {
    result = isNan(a) ? bitsOf(a) : isNan(b) ? bitsOf(b) : result;
  } else {
    result = isNan(a) ? bitsOf(b) : isNan(b) ? bitsOf(a) : result;
  }
  if (kNans == Nans::Skipped && isNan(a) && isNan(b)) result = bitsOf(quieted(a));
  const bool signals = kNans == Nans::Returned || (kNans == Nans::ByMode && mode.has(Mode::kIeee));
  if (signals && isSignalling(b)) result = bitsOf(quieted(b));
  if (signals && isSignalling(a)) result = bitsOf(quieted(a));
  return fromBits<T>(result);
}

template <auto kFirst, auto kSecond, class T>
[[gnu::always_inline]] inline T chooseTwice(T a, T b, T c, Mode mode) {
  return kSecond(kFirst(a, b, mode), c, mode);
}

template <auto kFunction, class... T>
[[gnu::always_inline]] inline Pair<f16> chooseOnHalves(Pair<T>... sources, Mode mode) {
  return {kFunction(sources.low..., mode), kFunction(sources.high..., mode)};
}

template <auto kMin, class T>
[[gnu::always_inline]] inline T middle(T a, T b, T c, Mode mode) {
  const auto larger = [](T x, T y) { return fromBits<T>(rank(x) > rank(y) ? bitsOf(x) : bitsOf(y)); };
  const Wide<T> highest = larger(larger(a, b), c);
  const T ofNumbers = larger(highest == wide(a) ? c : a, highest != wide(a) && highest == wide(b) ? c : b);
  const T ofNans = chooseTwice<kMin, kMin>(a, b, c, mode);
  return isNan(a) || isNan(b) || isNan(c) ? ofNans : ofNumbers;
}

}  // namespace fp

inline constexpr auto v_min_f16 = fp::choose<f16, fp::Pick::Min, fp::Nans::ByMode>;
inline constexpr auto v_min_f32 = fp::choose<f32, fp::Pick::Min, fp::Nans::ByMode>;
inline constexpr auto v_min_f64 = fp::choose<f64, fp::Pick::Min, fp::Nans::ByMode>;
inline constexpr auto v_max_f16 = fp::choose<f16, fp::Pick::Max, fp::Nans::ByMode>;
inline constexpr auto v_max_f32 = fp::choose<f32, fp::Pick::Max, fp::Nans::ByMode>;
inline constexpr auto v_max_f64 = fp::choose<f64, fp::Pick::Max, fp::Nans::ByMode>;
inline constexpr auto v_min3_f16 = fp::chooseTwice<v_min_f16, v_min_f16, f16>;
inline constexpr auto v_min3_f32 = fp::chooseTwice<v_min_f32, v_min_f32, f32>;
inline constexpr auto v_max3_f16 = fp::chooseTwice<v_max_f16, v_max_f16, f16>;
inline constexpr auto v_max3_f32 = fp::chooseTwice<v_max_f32, v_max_f32, f32>;
inline constexpr auto v_minmax_f16 = fp::chooseTwice<v_min_f16, v_max_f16, f16>;
inline constexpr auto v_minmax_f32 = fp::chooseTwice<v_min_f32, v_max_f32, f32>;
inline constexpr auto v_maxmin_f16 = fp::chooseTwice<v_max_f16, v_min_f16, f16>;
inline constexpr auto v_maxmin_f32 = fp::chooseTwice<v_max_f32, v_min_f32, f32>;
inline constexpr auto v_med3_f16 = fp::middle<v_min_f16, f16>;
inline constexpr auto v_med3_f32 = fp::middle<v_min_f32, f32>;
inline constexpr auto v_pk_min_f16 = fp::chooseOnHalves<v_min_f16, f16, f16>;
inline constexpr auto v_pk_max_f16 = fp::chooseOnHalves<v_max_f16, f16, f16>;

inline constexpr auto v_min_num_f16 = fp::choose<f16, fp::Pick::Min, fp::Nans::Skipped>;
inline constexpr auto v_min_num_f32 = fp::choose<f32, fp::Pick::Min, fp::Nans::Skipped>;
inline constexpr auto v_min_num_f64 = fp::choose<f64, fp::Pick::Min, fp::Nans::Skipped>;
inline constexpr auto v_max_num_f16 = fp::choose<f16, fp::Pick::Max, fp::Nans::Skipped>;
inline constexpr auto v_max_num_f32 = fp::choose<f32, fp::Pick::Max, fp::Nans::Skipped>;
inline constexpr auto v_max_num_f64 = fp::choose<f64, fp::Pick::Max, fp::Nans::Skipped>;
inline constexpr auto v_min3_num_f16 = fp::chooseTwice<v_min_num_f16, v_min_num_f16, f16>;
inline constexpr auto v_min3_num_f32 = fp::chooseTwice<v_min_num_f32, v_min_num_f32, f32>;
inline constexpr auto v_max3_num_f16 = fp::chooseTwice<v_max_num_f16, v_max_num_f16, f16>;
inline constexpr auto v_max3_num_f32 = fp::chooseTwice<v_max_num_f32, v_max_num_f32, f32>;
inline constexpr auto v_minmax_num_f16 = fp::chooseTwice<v_min_num_f16, v_max_num_f16, f16>;
inline constexpr auto v_minmax_num_f32 = fp::chooseTwice<v_min_num_f32, v_max_num_f32, f32>;
inline constexpr auto v_maxmin_num_f16 = fp::chooseTwice<v_max_num_f16, v_min_num_f16, f16>;
inline constexpr auto v_maxmin_num_f32 = fp::chooseTwice<v_max_num_f32, v_min_num_f32, f32>;
inline constexpr auto v_med3_num_f16 = fp::middle<v_min_num_f16, f16>;
inline constexpr auto v_med3_num_f32 = fp::middle<v_min_num_f32, f32>;
inline constexpr auto v_pk_min_num_f16 = fp::chooseOnHalves<v_min_num_f16, f16, f16>;
inline constexpr auto v_pk_max_num_f16 = fp::chooseOnHalves<v_max_num_f16, f16, f16>;
inline constexpr auto s_min_num_f16 = v_min_num_f16;
inline constexpr auto s_min_num_f32 = v_min_num_f32;
inline constexpr auto s_max_num_f16 = v_max_num_f16;
inline constexpr auto s_max_num_f32 = v_max_num_f32;

inline constexpr auto v_minimum_f16 = fp::choose<f16, fp::Pick::Min, fp::Nans::Returned>;
inline constexpr auto v_minimum_f32 = fp::choose<f32, fp::Pick::Min, fp::Nans::Returned>;
inline constexpr auto v_minimum_f64 = fp::choose<f64, fp::Pick::Min, fp::Nans::Returned>;
inline constexpr auto v_maximum_f16 = fp::choose<f16, fp::Pick::Max, fp::Nans::Returned>;
inline constexpr auto v_maximum_f32 = fp::choose<f32, fp::Pick::Max, fp::Nans::Returned>;
inline constexpr auto v_maximum_f64 = fp::choose<f64, fp::Pick::Max, fp::Nans::Returned>;
inline constexpr auto v_minimum3_f16 = fp::chooseTwice<v_minimum_f16, v_minimum_f16, f16>;
inline constexpr auto v_minimum3_f32 = fp::chooseTwice<v_minimum_f32, v_minimum_f32, f32>;
inline constexpr auto v_maximum3_f16 = fp::chooseTwice<v_maximum_f16, v_maximum_f16, f16>;
inline constexpr auto v_maximum3_f32 = fp::chooseTwice<v_maximum_f32, v_maximum_f32, f32>;
inline constexpr auto v_minimummaximum_f16 = fp::chooseTwice<v_minimum_f16, v_maximum_f16, f16>;
inline constexpr auto v_minimummaximum_f32 = fp::chooseTwice<v_minimum_f32, v_maximum_f32, f32>;
inline constexpr auto v_maximumminimum_f16 = fp::chooseTwice<v_maximum_f16, v_minimum_f16, f16>;
inline constexpr auto v_maximumminimum_f32 = fp::chooseTwice<v_maximum_f32, v_minimum_f32, f32>;
inline constexpr auto v_pk_minimum_f16 = fp::chooseOnHalves<v_minimum_f16, f16, f16>;
inline constexpr auto v_pk_maximum_f16 = fp::chooseOnHalves<v_maximum_f16, f16, f16>;
inline constexpr auto v_pk_minimum3_f16 = fp::chooseOnHalves<v_minimum3_f16, f16, f16, f16>;
inline constexpr auto v_pk_maximum3_f16 = fp::chooseOnHalves<v_maximum3_f16, f16, f16, f16>;
inline constexpr auto s_minimum_f16 = v_minimum_f16;
inline constexpr auto s_minimum_f32 = v_minimum_f32;
inline constexpr auto s_maximum_f16 = v_maximum_f16;
inline constexpr auto s_maximum_f32 = v_maximum_f32;

}  // namespace gcnkit::isa
