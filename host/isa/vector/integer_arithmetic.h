#pragma once

#include "isa/bits.h"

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
inline u32 v_add_u32(u32 a, u32 b, Clamp clamp) { return v_add_co_u32(a, b, clamp).value; }
inline u32 v_sub_u32(u32 a, u32 b, Clamp clamp) { return v_sub_co_u32(a, b, clamp).value; }
inline u32 v_subrev_u32(u32 a, u32 b, Clamp clamp) { return v_sub_u32(b, a, clamp); }
inline u32 v_add3_u32(u32 a, u32 b, u32 c) { return a + b + c; }
inline u32 v_lshl_add_u32(u32 a, u32 count, u32 c) { return shiftLeft(a, count) + c; }
inline u32 v_add_lshl_u32(u32 a, u32 b, u32 count) { return shiftLeft(a + b, count); }
inline u64 v_lshl_add_u64(u64 a, u32 count, u64 c) { return (a << (count & 7)) + c; }

inline u32 v_mul_lo_u32(u32 a, u32 b) { return a * b; }
inline u32 v_mul_hi_u32(u32 a, u32 b) { return multiplyHigh(a, b); }
inline i32 v_mul_hi_i32(i32 a, i32 b) { return multiplyHigh(a, b); }

inline Flagged<u64> v_mad_u64_u32(u32 a, u32 b, u64 c, Clamp clamp) {
  const u64 sum = u64{a} * b + c;
  return {clamp.value && sum < c ? ~u64{0} : sum, sum < c};
}

inline constexpr auto v_min_u32 = minimum<u32>;
inline constexpr auto v_max_u32 = maximum<u32>;
inline constexpr auto v_min_i32 = minimum<i32>;
inline constexpr auto v_max_i32 = maximum<i32>;

inline constexpr auto v_addc_u32 = v_addc_co_u32;
inline constexpr auto v_subb_u32 = v_subb_co_u32;
inline constexpr auto v_subbrev_u32 = v_subbrev_co_u32;
inline constexpr auto v_add_co_ci_u32 = v_addc_co_u32;
inline constexpr auto v_sub_co_ci_u32 = v_subb_co_u32;
inline constexpr auto v_subrev_co_ci_u32 = v_subbrev_co_u32;
inline constexpr auto v_add_nc_u32 = v_add_u32;
inline constexpr auto v_sub_nc_u32 = v_sub_u32;
inline constexpr auto v_subrev_nc_u32 = v_subrev_u32;
inline constexpr auto v_mad_co_u64_u32 = v_mad_u64_u32;

}  // namespace gcnkit::isa
