#pragma once

#include "isa/halves.h"

namespace gcnkit::isa {

inline Flagged<u32> v_addc_co_u32(u32 a, u32 b, bool carry, Clamp clamp) {
  const Flagged<u32> sum = addWithCarry(a, b, carry);
  return {clamp.value && sum.flag ? ~0U : sum.value, sum.flag};
}

inline Flagged<u32> v_subb_co_u32(u32 a, u32 b, bool borrow, Clamp clamp) {
  const Flagged<u32> difference = subtractWithBorrow(a, b, borrow);
  return {clamp.value && difference.flag ? 0 : difference.value, difference.flag};
}

inline Flagged<u32> v_subbrev_co_u32(u32 a, u32 b, bool borrow, Clamp clamp) {
  return v_subb_co_u32(b, a, borrow, clamp);
}
inline Flagged<u32> v_add_co_u32(u32 a, u32 b, Clamp clamp) { return v_addc_co_u32(a, b, false, clamp); }
inline Flagged<u32> v_sub_co_u32(u32 a, u32 b, Clamp clamp) { return v_subb_co_u32(a, b, false, clamp); }
inline Flagged<u32> v_subrev_co_u32(u32 a, u32 b, Clamp clamp) { return v_sub_co_u32(b, a, clamp); }
inline u32 v_add_u32(u32 a, u32 b, Clamp clamp) { return addOrSaturate(a, b, clamp); }
inline u32 v_sub_u32(u32 a, u32 b, Clamp clamp) { return v_sub_co_u32(a, b, clamp).value; }
inline u32 v_subrev_u32(u32 a, u32 b, Clamp clamp) { return v_sub_u32(b, a, clamp); }
inline i32 v_add_i32(i32 a, i32 b, Clamp clamp) { return addOrSaturate(a, b, clamp); }
inline i32 v_sub_i32(i32 a, i32 b, Clamp clamp) { return wrapOrSaturate<i32>(i64{a} - b, clamp); }
inline u32 v_xad_u32(u32 a, u32 b, u32 c) { return (a ^ b) + c; }
inline u32 v_add3_u32(u32 a, u32 b, u32 c) { return a + b + c; }
inline u32 v_lshl_add_u32(u32 a, u32 count, u32 c) { return shiftLeft(a, count) + c; }
inline u32 v_add_lshl_u32(u32 a, u32 b, u32 count) { return shiftLeft(a + b, count); }

// The hardware shifts by at most 4, and takes 5 to 7 as 0.
inline u64 v_lshl_add_u64(u64 a, u32 count, u64 c) {
  return addInHalves(shiftLeftInHalves(a, (count & 7) > 4 ? 0 : count & 7), c);
}

inline u32 v_mul_lo_u32(u32 a, u32 b) { return a * b; }
inline u32 v_mul_hi_u32(u32 a, u32 b) { return multiplyHigh(a, b); }
inline i32 v_mul_hi_i32(i32 a, i32 b) { return multiplyHigh(a, b); }

inline u64 product24(u32 a, u32 b) { return u64{lowBits(a, 24)} * lowBits(b, 24); }
inline i64 product24(i32 a, i32 b) { return i64{lowBits(a, 24)} * lowBits(b, 24); }
inline u32 v_mul_u32_u24(u32 a, u32 b, Clamp clamp) { return wrapOrSaturate<u32>(product24(a, b), clamp); }
inline i32 v_mul_i32_i24(i32 a, i32 b, Clamp clamp) { return wrapOrSaturate<i32>(product24(a, b), clamp); }
inline u32 v_mul_hi_u32_u24(u32 a, u32 b) { return static_cast<u32>(product24(a, b) >> 32); }
inline i32 v_mul_hi_i32_i24(i32 a, i32 b) { return static_cast<i32>(product24(a, b) >> 32); }
inline u32 v_mad_u32_u24(u32 a, u32 b, u32 c, Clamp clamp) {
  return wrapOrSaturate<u32>(product24(a, b) + c, clamp);
}
inline i32 v_mad_i32_i24(i32 a, i32 b, i32 c, Clamp clamp) {
  return wrapOrSaturate<i32>(product24(a, b) + c, clamp);
}
inline u32 v_mad_u32_u16(u16 a, u16 b, u32 c, Clamp clamp) { return v_add_u32(u32{a} * b, c, clamp); }
inline i32 v_mad_i32_i16(i16 a, i16 b, i32 c, Clamp clamp) { return v_add_i32(a * b, c, clamp); }

// The flag is bit 64 of the exact sum, which is its sign.
inline Flagged<i64> v_mad_i64_i32(i32 a, i32 b, i64 c, Clamp clamp) {
  const i64 product = i64{a} * b;
  const auto sum = static_cast<i64>(static_cast<u64>(product) + static_cast<u64>(c));
  const bool overflows = ((sum ^ product) & (sum ^ c)) < 0;
  const bool negative = (sum < 0) != overflows;
  return {clamp.value && overflows ? (negative ? kSmallest<i64> : kLargest<i64>) : sum, negative};
}

inline Flagged<u64> v_mad_u64_u32(u32 a, u32 b, u64 c, Clamp clamp) {
  const u64 sum = u64{a} * b + c;
  return {clamp.value && sum < c ? ~u64{0} : sum, sum < c};
}

inline constexpr auto v_min_u32 = minimum<u32>;
inline constexpr auto v_max_u32 = maximum<u32>;
inline constexpr auto v_min_i32 = minimum<i32>;
inline constexpr auto v_max_i32 = maximum<i32>;
inline constexpr auto v_min3_u32 = minimum3<u32>;
inline constexpr auto v_min3_i32 = minimum3<i32>;
inline constexpr auto v_max3_u32 = maximum3<u32>;
inline constexpr auto v_max3_i32 = maximum3<i32>;
inline constexpr auto v_med3_u32 = median3<u32>;
inline constexpr auto v_med3_i32 = median3<i32>;
inline u32 v_minmax_u32(u32 a, u32 b, u32 c) { return maximum(minimum(a, b), c); }
inline u32 v_maxmin_u32(u32 a, u32 b, u32 c) { return minimum(maximum(a, b), c); }
inline i32 v_minmax_i32(i32 a, i32 b, i32 c) { return maximum(minimum(a, b), c); }
inline i32 v_maxmin_i32(i32 a, i32 b, i32 c) { return minimum(maximum(a, b), c); }

inline constexpr auto v_addc_u32 = v_addc_co_u32;
inline constexpr auto v_subb_u32 = v_subb_co_u32;
inline constexpr auto v_subbrev_u32 = v_subbrev_co_u32;
inline constexpr auto v_add_co_ci_u32 = v_addc_co_u32;
inline constexpr auto v_sub_co_ci_u32 = v_subb_co_u32;
inline constexpr auto v_subrev_co_ci_u32 = v_subbrev_co_u32;
inline constexpr auto v_add_nc_u32 = v_add_u32;
inline constexpr auto v_sub_nc_u32 = v_sub_u32;
inline constexpr auto v_subrev_nc_u32 = v_subrev_u32;
inline constexpr auto v_add_nc_i32 = v_add_i32;
inline constexpr auto v_sub_nc_i32 = v_sub_i32;
inline constexpr auto v_mad_co_i64_i32 = v_mad_i64_i32;
inline constexpr auto v_mad_co_u64_u32 = v_mad_u64_u32;

}  // namespace gcnkit::isa
