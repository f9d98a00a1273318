#pragma once

#include "isa/bits.h"

namespace gcnkit::isa {

inline Flagged<u32> s_add_u32(u32 a, u32 b) { return addWithCarry(a, b, false); }
inline Flagged<u32> s_sub_u32(u32 a, u32 b) { return subtractWithBorrow(a, b, false); }
inline constexpr auto s_addc_u32 = addWithCarry;
inline constexpr auto s_subb_u32 = subtractWithBorrow;

inline Flagged<i32> s_add_i32(i32 a, i32 b) {
  Flagged<i32> sum{};
  sum.flag = __builtin_add_overflow(a, b, &sum.value);
  return sum;
}

inline Flagged<i32> s_sub_i32(i32 a, i32 b) {
  Flagged<i32> difference{};
  difference.flag = __builtin_sub_overflow(a, b, &difference.value);
  return difference;
}

inline u32 s_mul_i32(u32 a, u32 b) { return a * b; }
inline u32 s_mul_hi_u32(u32 a, u32 b) { return multiplyHigh(a, b); }
inline i32 s_mul_hi_i32(i32 a, i32 b) { return multiplyHigh(a, b); }
inline Flagged<i32> s_addk_i32(Old<i32> a, i16 k) { return s_add_i32(a.value, k); }
inline u32 s_mulk_i32(Old<u32> a, i16 k) { return a.value * static_cast<u32>(k); }
inline Flagged<u32> s_min_u32(u32 a, u32 b) { return {minimum(a, b), a < b}; }
inline Flagged<i32> s_min_i32(i32 a, i32 b) { return {minimum(a, b), a < b}; }
inline Flagged<u32> s_max_u32(u32 a, u32 b) { return {maximum(a, b), a >= b}; }
inline Flagged<i32> s_max_i32(i32 a, i32 b) { return {maximum(a, b), a >= b}; }
inline Flagged<u32> s_max_u32_strict(u32 a, u32 b) { return {maximum(a, b), a > b}; }
inline Flagged<i32> s_max_i32_strict(i32 a, i32 b) { return {maximum(a, b), a > b}; }
inline Flagged<u32> s_abs_i32(u32 a) { return tested(static_cast<i32>(a) < 0 ? -a : a); }
inline Flagged<u32> s_absdiff_i32(u32 a, u32 b) { return s_abs_i32(a - b); }
inline u64 s_add_nc_u64(u64 a, u64 b) { return a + b; }
inline u64 s_sub_nc_u64(u64 a, u64 b) { return a - b; }
inline u64 s_mul_u64(u64 a, u64 b) { return a * b; }

template <u32 kShift>
Flagged<u32> shiftAndAdd(u32 a, u32 b) {
  const u64 sum = (u64{a} << kShift) + b;
  return {static_cast<u32>(sum), sum > kLargest<u32>};
}

inline constexpr auto s_lshl1_add_u32 = shiftAndAdd<1>;
inline constexpr auto s_lshl2_add_u32 = shiftAndAdd<2>;
inline constexpr auto s_lshl3_add_u32 = shiftAndAdd<3>;
inline constexpr auto s_lshl4_add_u32 = shiftAndAdd<4>;

inline constexpr auto s_add_co_u32 = s_add_u32;
inline constexpr auto s_sub_co_u32 = s_sub_u32;
inline constexpr auto s_add_co_i32 = s_add_i32;
inline constexpr auto s_sub_co_i32 = s_sub_i32;
inline constexpr auto s_add_co_ci_u32 = s_addc_u32;
inline constexpr auto s_sub_co_ci_u32 = s_subb_u32;
inline constexpr auto s_addk_co_i32 = s_addk_i32;

}  // namespace gcnkit::isa
