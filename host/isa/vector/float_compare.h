#pragma once

#include "isa/float_format.h"

// Comparisons and classification.
namespace gcnkit::isa {
namespace fp {

// A condition is the set of outcomes for which it holds, as in the low four bits of the opcode.
template <class T, unsigned kOutcomes>
bool compare(T first, T second) {
  const Wide<T> a = first;
  const Wide<T> b = second;
  return ((kOutcomes & 0b0001) != 0 && a < b) || ((kOutcomes & 0b0010) != 0 && a == b) ||
         ((kOutcomes & 0b0100) != 0 && a > b) || ((kOutcomes & 0b1000) != 0 && __builtin_isunordered(a, b));
}

// The bits of `classes` are: signalling NaN, quiet NaN, then from -infinity up to +infinity.
template <class T, class Mask>
bool isInClass(T x, Mask classes) {
  const u32 size = isZero(x) ? 0 : isTiny(x) ? 1 : isFinite(x) ? 2 : 3;
  const u32 ofNumber = signOf(x) != 0 ? 5 - size : 6 + size;
  const u32 ofNan = isSignalling(x) ? 0 : 1;
  return (u32{classes} >> (isNan(x) ? ofNan : ofNumber) & 1) != 0;
}

}  // namespace fp

inline constexpr auto v_cmp_f_f16 = fp::compare<f16, 0b0000>;
inline constexpr auto v_cmp_lt_f16 = fp::compare<f16, 0b0001>;
inline constexpr auto v_cmp_eq_f16 = fp::compare<f16, 0b0010>;
inline constexpr auto v_cmp_le_f16 = fp::compare<f16, 0b0011>;
inline constexpr auto v_cmp_gt_f16 = fp::compare<f16, 0b0100>;
inline constexpr auto v_cmp_lg_f16 = fp::compare<f16, 0b0101>;
inline constexpr auto v_cmp_ge_f16 = fp::compare<f16, 0b0110>;
inline constexpr auto v_cmp_o_f16 = fp::compare<f16, 0b0111>;
inline constexpr auto v_cmp_u_f16 = fp::compare<f16, 0b1000>;
inline constexpr auto v_cmp_nge_f16 = fp::compare<f16, 0b1001>;
inline constexpr auto v_cmp_nlg_f16 = fp::compare<f16, 0b1010>;
inline constexpr auto v_cmp_ngt_f16 = fp::compare<f16, 0b1011>;
inline constexpr auto v_cmp_nle_f16 = fp::compare<f16, 0b1100>;
inline constexpr auto v_cmp_neq_f16 = fp::compare<f16, 0b1101>;
inline constexpr auto v_cmp_nlt_f16 = fp::compare<f16, 0b1110>;
inline constexpr auto v_cmp_tru_f16 = fp::compare<f16, 0b1111>;
inline constexpr auto v_cmp_t_f16 = v_cmp_tru_f16;
inline constexpr auto v_cmp_class_f16 = fp::isInClass<f16, u16>;

inline constexpr auto v_cmp_f_f32 = fp::compare<f32, 0b0000>;
inline constexpr auto v_cmp_lt_f32 = fp::compare<f32, 0b0001>;
inline constexpr auto v_cmp_eq_f32 = fp::compare<f32, 0b0010>;
inline constexpr auto v_cmp_le_f32 = fp::compare<f32, 0b0011>;
inline constexpr auto v_cmp_gt_f32 = fp::compare<f32, 0b0100>;
inline constexpr auto v_cmp_lg_f32 = fp::compare<f32, 0b0101>;
inline constexpr auto v_cmp_ge_f32 = fp::compare<f32, 0b0110>;
inline constexpr auto v_cmp_o_f32 = fp::compare<f32, 0b0111>;
inline constexpr auto v_cmp_u_f32 = fp::compare<f32, 0b1000>;
inline constexpr auto v_cmp_nge_f32 = fp::compare<f32, 0b1001>;
inline constexpr auto v_cmp_nlg_f32 = fp::compare<f32, 0b1010>;
inline constexpr auto v_cmp_ngt_f32 = fp::compare<f32, 0b1011>;
inline constexpr auto v_cmp_nle_f32 = fp::compare<f32, 0b1100>;
inline constexpr auto v_cmp_neq_f32 = fp::compare<f32, 0b1101>;
inline constexpr auto v_cmp_nlt_f32 = fp::compare<f32, 0b1110>;
inline constexpr auto v_cmp_tru_f32 = fp::compare<f32, 0b1111>;
inline constexpr auto v_cmp_t_f32 = v_cmp_tru_f32;
inline constexpr auto v_cmp_class_f32 = fp::isInClass<f32, u32>;

inline constexpr auto v_cmp_f_f64 = fp::compare<f64, 0b0000>;
inline constexpr auto v_cmp_lt_f64 = fp::compare<f64, 0b0001>;
inline constexpr auto v_cmp_eq_f64 = fp::compare<f64, 0b0010>;
inline constexpr auto v_cmp_le_f64 = fp::compare<f64, 0b0011>;
inline constexpr auto v_cmp_gt_f64 = fp::compare<f64, 0b0100>;
inline constexpr auto v_cmp_lg_f64 = fp::compare<f64, 0b0101>;
inline constexpr auto v_cmp_ge_f64 = fp::compare<f64, 0b0110>;
inline constexpr auto v_cmp_o_f64 = fp::compare<f64, 0b0111>;
inline constexpr auto v_cmp_u_f64 = fp::compare<f64, 0b1000>;
inline constexpr auto v_cmp_nge_f64 = fp::compare<f64, 0b1001>;
inline constexpr auto v_cmp_nlg_f64 = fp::compare<f64, 0b1010>;
inline constexpr auto v_cmp_ngt_f64 = fp::compare<f64, 0b1011>;
inline constexpr auto v_cmp_nle_f64 = fp::compare<f64, 0b1100>;
inline constexpr auto v_cmp_neq_f64 = fp::compare<f64, 0b1101>;
inline constexpr auto v_cmp_nlt_f64 = fp::compare<f64, 0b1110>;
inline constexpr auto v_cmp_tru_f64 = fp::compare<f64, 0b1111>;
inline constexpr auto v_cmp_t_f64 = v_cmp_tru_f64;
inline constexpr auto v_cmp_class_f64 = fp::isInClass<f64, u32>;

inline constexpr auto s_cmp_lt_f16 = v_cmp_lt_f16;
inline constexpr auto s_cmp_eq_f16 = v_cmp_eq_f16;
inline constexpr auto s_cmp_le_f16 = v_cmp_le_f16;
inline constexpr auto s_cmp_gt_f16 = v_cmp_gt_f16;
inline constexpr auto s_cmp_lg_f16 = v_cmp_lg_f16;
inline constexpr auto s_cmp_ge_f16 = v_cmp_ge_f16;
inline constexpr auto s_cmp_o_f16 = v_cmp_o_f16;
inline constexpr auto s_cmp_u_f16 = v_cmp_u_f16;
inline constexpr auto s_cmp_nge_f16 = v_cmp_nge_f16;
inline constexpr auto s_cmp_nlg_f16 = v_cmp_nlg_f16;
inline constexpr auto s_cmp_ngt_f16 = v_cmp_ngt_f16;
inline constexpr auto s_cmp_nle_f16 = v_cmp_nle_f16;
inline constexpr auto s_cmp_neq_f16 = v_cmp_neq_f16;
inline constexpr auto s_cmp_nlt_f16 = v_cmp_nlt_f16;

inline constexpr auto s_cmp_lt_f32 = v_cmp_lt_f32;
inline constexpr auto s_cmp_eq_f32 = v_cmp_eq_f32;
inline constexpr auto s_cmp_le_f32 = v_cmp_le_f32;
inline constexpr auto s_cmp_gt_f32 = v_cmp_gt_f32;
inline constexpr auto s_cmp_lg_f32 = v_cmp_lg_f32;
inline constexpr auto s_cmp_ge_f32 = v_cmp_ge_f32;
inline constexpr auto s_cmp_o_f32 = v_cmp_o_f32;
inline constexpr auto s_cmp_u_f32 = v_cmp_u_f32;
inline constexpr auto s_cmp_nge_f32 = v_cmp_nge_f32;
inline constexpr auto s_cmp_nlg_f32 = v_cmp_nlg_f32;
inline constexpr auto s_cmp_ngt_f32 = v_cmp_ngt_f32;
inline constexpr auto s_cmp_nle_f32 = v_cmp_nle_f32;
inline constexpr auto s_cmp_neq_f32 = v_cmp_neq_f32;
inline constexpr auto s_cmp_nlt_f32 = v_cmp_nlt_f32;

}  // namespace gcnkit::isa
