#pragma once

#include "isa/bits.h"

// 16-bit integers, alone and packed in pairs.
namespace gcnkit::isa {

inline u16 v_add_u16(u16 a, u16 b, Clamp clamp) { return wrapOrSaturate<u16>(a + b, clamp); }
inline i16 v_add_i16(i16 a, i16 b, Clamp clamp) { return wrapOrSaturate<i16>(a + b, clamp); }
inline u16 v_sub_u16(u16 a, u16 b, Clamp clamp) { return wrapOrSaturate<u16>(a - b, clamp); }
inline i16 v_sub_i16(i16 a, i16 b, Clamp clamp) { return wrapOrSaturate<i16>(a - b, clamp); }
inline u16 v_subrev_u16(u16 a, u16 b, Clamp clamp) { return v_sub_u16(b, a, clamp); }
inline u16 v_mul_lo_u16(u16 a, u16 b, Clamp clamp) { return wrapOrSaturate<u16>(u32{a} * b, clamp); }
inline u16 v_mad_u16(u16 a, u16 b, u16 c, Clamp clamp) { return wrapOrSaturate<u16>(u32{a} * b + c, clamp); }
inline i16 v_mad_i16(i16 a, i16 b, i16 c, Clamp clamp) { return wrapOrSaturate<i16>(a * b + c, clamp); }

inline u16 v_lshlrev_b16(u16 count, u16 a) { return shiftLeft(a, count); }
inline u16 v_lshrrev_b16(u16 count, u16 a) { return shiftRight(a, count); }
inline i16 v_ashrrev_i16(i16 count, i16 a) { return shiftRight(a, count); }

inline constexpr auto v_min_u16 = minimum<u16>;
inline constexpr auto v_min_i16 = minimum<i16>;
inline constexpr auto v_max_u16 = maximum<u16>;
inline constexpr auto v_max_i16 = maximum<i16>;
inline constexpr auto v_min3_u16 = minimum3<u16>;
inline constexpr auto v_min3_i16 = minimum3<i16>;
inline constexpr auto v_max3_u16 = maximum3<u16>;
inline constexpr auto v_max3_i16 = maximum3<i16>;
inline constexpr auto v_med3_u16 = median3<u16>;
inline constexpr auto v_med3_i16 = median3<i16>;

inline u16 v_mov_b16(u16 a) { return a; }
inline u16 v_cndmask_b16(u16 a, u16 b, bool second) { return second ? b : a; }
inline u16 v_not_b16(u16 a) { return ~a; }
inline u16 v_and_b16(u16 a, u16 b) { return a & b; }
inline u16 v_or_b16(u16 a, u16 b) { return a | b; }
inline u16 v_xor_b16(u16 a, u16 b) { return a ^ b; }

inline u32 v_cvt_u32_u16(u16 a) { return a; }
inline i32 v_cvt_i32_i16(i16 a) { return a; }
inline u32 v_cvt_pk_u16_u32(u32 a, u32 b) { return saturate<u16>(a) | u32{saturate<u16>(b)} << 16; }
inline u32 v_cvt_pk_i16_i32(i32 a, i32 b) {
  return static_cast<u16>(saturate<i16>(a)) | saturate<i16>(b) << 16;
}

// A packed instruction is its 16-bit one, on each half.
template <class T, T kHalf(T, T)>
Pair<T> integerHalves(Pair<T> a, Pair<T> b) {
  return {kHalf(a.low, b.low), kHalf(a.high, b.high)};
}

template <class T, T kHalf(T, T, Clamp)>
Pair<T> clampedHalves(Pair<T> a, Pair<T> b, Clamp clamp) {
  return {kHalf(a.low, b.low, clamp), kHalf(a.high, b.high, clamp)};
}

template <class T, T kHalf(T, T, T, Clamp)>
Pair<T> clampedHalves3(Pair<T> a, Pair<T> b, Pair<T> c, Clamp clamp) {
  return {kHalf(a.low, b.low, c.low, clamp), kHalf(a.high, b.high, c.high, clamp)};
}

inline constexpr auto v_pk_add_u16 = clampedHalves<u16, v_add_u16>;
inline constexpr auto v_pk_add_i16 = clampedHalves<i16, v_add_i16>;
inline constexpr auto v_pk_sub_u16 = clampedHalves<u16, v_sub_u16>;
inline constexpr auto v_pk_sub_i16 = clampedHalves<i16, v_sub_i16>;
inline constexpr auto v_pk_mul_lo_u16 = clampedHalves<u16, v_mul_lo_u16>;
inline constexpr auto v_pk_mad_u16 = clampedHalves3<u16, v_mad_u16>;
inline constexpr auto v_pk_mad_i16 = clampedHalves3<i16, v_mad_i16>;
inline constexpr auto v_pk_lshlrev_b16 = integerHalves<u16, v_lshlrev_b16>;
inline constexpr auto v_pk_lshrrev_b16 = integerHalves<u16, v_lshrrev_b16>;
inline constexpr auto v_pk_ashrrev_i16 = integerHalves<i16, v_ashrrev_i16>;
inline constexpr auto v_pk_min_u16 = integerHalves<u16, v_min_u16>;
inline constexpr auto v_pk_min_i16 = integerHalves<i16, v_min_i16>;
inline constexpr auto v_pk_max_u16 = integerHalves<u16, v_max_u16>;
inline constexpr auto v_pk_max_i16 = integerHalves<i16, v_max_i16>;

inline constexpr auto v_add_nc_u16 = v_add_u16;
inline constexpr auto v_add_nc_i16 = v_add_i16;
inline constexpr auto v_sub_nc_u16 = v_sub_u16;
inline constexpr auto v_sub_nc_i16 = v_sub_i16;
inline constexpr auto v_mad_legacy_u16 = v_mad_u16;
inline constexpr auto v_mad_legacy_i16 = v_mad_i16;

}  // namespace gcnkit::isa
