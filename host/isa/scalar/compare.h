#pragma once

#include "isa/bits.h"

namespace gcnkit::isa {

inline constexpr auto s_cmp_eq_u32 = equal<u32>;
inline constexpr auto s_cmp_lg_u32 = notEqual<u32>;
inline constexpr auto s_cmp_lt_u32 = less<u32>;
inline constexpr auto s_cmp_le_u32 = lessOrEqual<u32>;
inline constexpr auto s_cmp_gt_u32 = greater<u32>;
inline constexpr auto s_cmp_ge_u32 = greaterOrEqual<u32>;
inline constexpr auto s_cmp_eq_i32 = equal<i32>;
inline constexpr auto s_cmp_lg_i32 = notEqual<i32>;
inline constexpr auto s_cmp_lt_i32 = less<i32>;
inline constexpr auto s_cmp_le_i32 = lessOrEqual<i32>;
inline constexpr auto s_cmp_gt_i32 = greater<i32>;
inline constexpr auto s_cmp_ge_i32 = greaterOrEqual<i32>;
inline constexpr auto s_cmp_eq_u64 = equal<u64>;
inline constexpr auto s_cmp_lg_u64 = notEqual<u64>;

inline bool s_cmpk_eq_u32(u32 a, u16 k) { return a == k; }
inline bool s_cmpk_lg_u32(u32 a, u16 k) { return a != k; }
inline bool s_cmpk_lt_u32(u32 a, u16 k) { return a < k; }
inline bool s_cmpk_le_u32(u32 a, u16 k) { return a <= k; }
inline bool s_cmpk_gt_u32(u32 a, u16 k) { return a > k; }
inline bool s_cmpk_ge_u32(u32 a, u16 k) { return a >= k; }
inline bool s_cmpk_eq_i32(i32 a, i16 k) { return a == k; }
inline bool s_cmpk_lg_i32(i32 a, i16 k) { return a != k; }
inline bool s_cmpk_lt_i32(i32 a, i16 k) { return a < k; }
inline bool s_cmpk_le_i32(i32 a, i16 k) { return a <= k; }
inline bool s_cmpk_gt_i32(i32 a, i16 k) { return a > k; }
inline bool s_cmpk_ge_i32(i32 a, i16 k) { return a >= k; }

}  // namespace gcnkit::isa
