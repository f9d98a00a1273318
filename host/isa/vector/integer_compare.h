#pragma once

#include "isa/bits.h"

namespace gcnkit::isa {

inline constexpr auto v_cmp_f_u16 = never<u16>;
inline constexpr auto v_cmp_eq_u16 = equal<u16>;
inline constexpr auto v_cmp_ne_u16 = notEqual<u16>;
inline constexpr auto v_cmp_lt_u16 = less<u16>;
inline constexpr auto v_cmp_le_u16 = lessOrEqual<u16>;
inline constexpr auto v_cmp_gt_u16 = greater<u16>;
inline constexpr auto v_cmp_ge_u16 = greaterOrEqual<u16>;
inline constexpr auto v_cmp_t_u16 = always<u16>;

inline constexpr auto v_cmp_f_i16 = v_cmp_f_u16;
inline constexpr auto v_cmp_eq_i16 = v_cmp_eq_u16;
inline constexpr auto v_cmp_ne_i16 = v_cmp_ne_u16;
inline constexpr auto v_cmp_lt_i16 = less<i16>;
inline constexpr auto v_cmp_le_i16 = lessOrEqual<i16>;
inline constexpr auto v_cmp_gt_i16 = greater<i16>;
inline constexpr auto v_cmp_ge_i16 = greaterOrEqual<i16>;
inline constexpr auto v_cmp_t_i16 = v_cmp_t_u16;

inline constexpr auto v_cmp_f_u32 = never<u32>;
inline constexpr auto v_cmp_eq_u32 = equal<u32>;
inline constexpr auto v_cmp_ne_u32 = notEqual<u32>;
inline constexpr auto v_cmp_lt_u32 = less<u32>;
inline constexpr auto v_cmp_le_u32 = lessOrEqual<u32>;
inline constexpr auto v_cmp_gt_u32 = greater<u32>;
inline constexpr auto v_cmp_ge_u32 = greaterOrEqual<u32>;
inline constexpr auto v_cmp_t_u32 = always<u32>;

inline constexpr auto v_cmp_f_i32 = v_cmp_f_u32;
inline constexpr auto v_cmp_eq_i32 = v_cmp_eq_u32;
inline constexpr auto v_cmp_ne_i32 = v_cmp_ne_u32;
inline constexpr auto v_cmp_lt_i32 = less<i32>;
inline constexpr auto v_cmp_le_i32 = lessOrEqual<i32>;
inline constexpr auto v_cmp_gt_i32 = greater<i32>;
inline constexpr auto v_cmp_ge_i32 = greaterOrEqual<i32>;
inline constexpr auto v_cmp_t_i32 = v_cmp_t_u32;

inline constexpr auto v_cmp_f_u64 = never<u64>;
inline constexpr auto v_cmp_eq_u64 = equal<u64>;
inline constexpr auto v_cmp_ne_u64 = notEqual<u64>;
inline constexpr auto v_cmp_lt_u64 = less<u64>;
inline constexpr auto v_cmp_le_u64 = lessOrEqual<u64>;
inline constexpr auto v_cmp_gt_u64 = greater<u64>;
inline constexpr auto v_cmp_ge_u64 = greaterOrEqual<u64>;
inline constexpr auto v_cmp_t_u64 = always<u64>;

inline constexpr auto v_cmp_f_i64 = v_cmp_f_u64;
inline constexpr auto v_cmp_eq_i64 = equal<i64>;
inline constexpr auto v_cmp_ne_i64 = notEqual<i64>;
inline constexpr auto v_cmp_lt_i64 = less<i64>;
inline constexpr auto v_cmp_le_i64 = lessOrEqual<i64>;
inline constexpr auto v_cmp_gt_i64 = greater<i64>;
inline constexpr auto v_cmp_ge_i64 = greaterOrEqual<i64>;
inline constexpr auto v_cmp_t_i64 = v_cmp_t_u64;

}  // namespace gcnkit::isa
