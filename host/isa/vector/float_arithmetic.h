#pragma once

#include "isa/float_format.h"

// Sums, products, multiply-adds and dot products.
namespace gcnkit::isa {
namespace fp {

// clang-format off
template <class T> T sum(T a, T b) { return narrow<T>(wide(a) + wide(b)); }
template <class T> T difference(T a, T b) { return narrow<T>(wide(a) - wide(b)); }
template <class T> T reversedDifference(T a, T b) { return difference(b, a); }
template <class T> T product(T a, T b) { return narrow<T>(wide(a) * wide(b)); }
// clang-format on

// The product is rounded and flushed. isa/float_rules.h has the sources and the result flushed too.
template <class T>
T unfused(T a, T b, T c) {
  return sum(flushed(product(a, b)), c);
}

// The form of a three-source function whose addend is the destination.
template <auto kFunction, class Factor, class Sum = Factor>
[[gnu::always_inline]] inline Sum accumulate(Factor a, Factor b, Old<Sum> c) {
  return kFunction(a, b, c.value);
}

template <auto kFunction, class Result>
Result mixed(Mixed a, Mixed b, Mixed c) {
  return static_cast<Result>(kFunction(a.value, b.value, c.value));
}

inline f32 flushedFused(f32 a, f32 b, f32 c) { return flushed(fused(flushed(a), flushed(b), c)); }

}  // namespace fp

inline constexpr auto v_add_f16 = fp::sum<f16>;
inline constexpr auto v_add_f32 = fp::sum<f32>;
inline constexpr auto v_add_f64 = fp::sum<f64>;
inline constexpr auto v_sub_f16 = fp::difference<f16>;
inline constexpr auto v_sub_f32 = fp::difference<f32>;
inline constexpr auto v_subrev_f16 = fp::reversedDifference<f16>;
inline constexpr auto v_subrev_f32 = fp::reversedDifference<f32>;
inline constexpr auto v_mul_f16 = fp::product<f16>;
inline constexpr auto v_mul_f32 = fp::product<f32>;
inline constexpr auto v_mul_f64 = fp::product<f64>;

inline constexpr auto v_fma_f16 = fp::fused<f16>;
inline constexpr auto v_fma_f32 = fp::fused<f32>;
inline constexpr auto v_fma_f64 = fp::fused<f64>;
inline constexpr auto v_fmac_f16 = fp::accumulate<v_fma_f16, f16>;
inline constexpr auto v_fmac_f32 = fp::accumulate<v_fma_f32, f32>;
inline constexpr auto v_fmac_f64 = fp::accumulate<v_fma_f64, f64>;
inline constexpr auto v_fmaak_f16 = v_fma_f16;
inline constexpr auto v_fmaak_f32 = v_fma_f32;
inline constexpr auto v_fmamk_f16 = v_fma_f16;
inline constexpr auto v_fmamk_f32 = v_fma_f32;
inline constexpr auto v_fma_legacy_f16 = v_fma_f16;

inline constexpr auto v_mad_f16 = fp::unfused<f16>;
inline constexpr auto v_mad_f32 = fp::unfused<f32>;
inline constexpr auto v_mac_f16 = fp::accumulate<v_mad_f16, f16>;
inline constexpr auto v_mac_f32 = fp::accumulate<v_mad_f32, f32>;
inline constexpr auto v_madak_f16 = v_mad_f16;
inline constexpr auto v_madak_f32 = v_mad_f32;
inline constexpr auto v_madmk_f16 = v_mad_f16;
inline constexpr auto v_madmk_f32 = v_mad_f32;
inline constexpr auto v_mad_legacy_f16 = v_mad_f16;

// DX9's rule: zero times anything is zero.
inline f32 v_mul_legacy_f32(f32 a, f32 b) { return a == 0 || b == 0 ? 0 : a * b; }
inline f32 v_mad_legacy_f32(f32 a, f32 b, f32 c) { return fp::flushed(v_mul_legacy_f32(a, b)) + c; }
inline f32 v_fma_legacy_f32(f32 a, f32 b, f32 c) { return a == 0 || b == 0 ? c : fp::fused(a, b, c); }
inline constexpr auto v_fmac_legacy_f32 = fp::accumulate<v_fma_legacy_f32, f32>;
inline constexpr auto v_mul_dx9_zero_f32 = v_mul_legacy_f32;
inline constexpr auto v_fma_dx9_zero_f32 = v_fma_legacy_f32;
inline constexpr auto v_fmac_dx9_zero_f32 = v_fmac_legacy_f32;

inline f32 v_mullit_f32(f32 a, f32 b, f32 c) {
  return b > -fp::kLargest<f32> && c > 0 ? v_mul_legacy_f32(a, b) : -fp::kLargest<f32>;
}

inline constexpr auto v_fma_mix_f32 = fp::mixed<v_fma_f32, f32>;
inline constexpr auto v_fma_mixlo_f16 = fp::mixed<v_fma_f32, f16>;
inline constexpr auto v_fma_mixhi_f16 = v_fma_mixlo_f16;
inline constexpr auto v_mad_mix_f32 = fp::mixed<v_mad_f32, f32>;
inline constexpr auto v_mad_mixlo_f16 = fp::mixed<v_mad_f32, f16>;
inline constexpr auto v_mad_mixhi_f16 = v_mad_mixlo_f16;

inline constexpr auto v_pk_add_f16 = fp::onHalves<v_add_f16, f16, f16>;
inline constexpr auto v_pk_add_f32 = fp::onHalves<v_add_f32, f32, f32>;
inline constexpr auto v_pk_mul_f16 = fp::onHalves<v_mul_f16, f16, f16>;
inline constexpr auto v_pk_mul_f32 = fp::onHalves<v_mul_f32, f32, f32>;
inline constexpr auto v_pk_fma_f16 = fp::onHalves<v_fma_f16, f16, f16, f16>;
inline constexpr auto v_pk_fma_f32 = fp::onHalves<v_fma_f32, f32, f32, f32>;
inline constexpr auto v_pk_fmac_f16 = fp::accumulate<v_pk_fma_f16, Pair<f16>>;

// The products of halves are exact in f32. The low one is added first, and each sum is rounded.
inline f32 v_dot2_f32_f16(Pair<f16> a, Pair<f16> b, f32 c) {
  return c + fp::wide(a.low) * fp::wide(b.low) + fp::wide(a.high) * fp::wide(b.high);
}
inline f32 v_dot2_f32_bf16(Pair<bf16> a, Pair<bf16> b, f32 c) {
  const f32 partial = fp::flushedFused(fp::widened(a.low), fp::widened(b.low), c);
  return fp::flushedFused(fp::widened(a.high), fp::widened(b.high), partial);
}
inline f16 v_dot2_f16_f16(Pair<f16> a, Pair<f16> b, f16 c) {
  return fp::narrow<f16>(v_dot2_f32_f16(a, b, c));
}
inline bf16 v_dot2_bf16_bf16(Pair<bf16> a, Pair<bf16> b, bf16 c) {
  return fp::nearestBf16(v_dot2_f32_bf16(a, b, fp::flushed(fp::widened(c))));
}
inline constexpr auto v_dot2c_f32_f16 = fp::accumulate<v_dot2_f32_f16, Pair<f16>, f32>;
inline constexpr auto v_dot2c_f32_bf16 = fp::accumulate<v_dot2_f32_bf16, Pair<bf16>, f32>;
inline constexpr auto v_dot2acc_f32_f16 = v_dot2c_f32_f16;
inline constexpr auto v_dot2acc_f32_bf16 = v_dot2c_f32_bf16;

inline constexpr auto s_add_f16 = v_add_f16;
inline constexpr auto s_add_f32 = v_add_f32;
inline constexpr auto s_sub_f16 = v_sub_f16;
inline constexpr auto s_sub_f32 = v_sub_f32;
inline constexpr auto s_mul_f16 = v_mul_f16;
inline constexpr auto s_mul_f32 = v_mul_f32;
inline constexpr auto s_fmac_f16 = v_fmac_f16;
inline constexpr auto s_fmac_f32 = v_fmac_f32;
inline constexpr auto s_fmaak_f32 = v_fmaak_f32;
inline constexpr auto s_fmamk_f32 = v_fmamk_f32;

}  // namespace gcnkit::isa
