#pragma once

#include "isa/types.h"

namespace gcnkit::isa {

inline f32 v_add_f32(f32 a, f32 b) { return a + b; }
inline f32 v_sub_f32(f32 a, f32 b) { return a - b; }
inline f32 v_mul_f32(f32 a, f32 b) { return a * b; }
inline f32 v_fma_f32(f32 a, f32 b, f32 c) { return __builtin_fmaf(a, b, c); }
inline f32 v_fmac_f32(f32 a, f32 b, Old<f32> c) { return v_fma_f32(a, b, c.value); }
inline constexpr auto v_fmaak_f32 = v_fma_f32;
inline constexpr auto v_fmamk_f32 = v_fma_f32;

inline Pair<f32> v_pk_fma_f32(Pair<f32> a, Pair<f32> b, Pair<f32> c) {
  return {v_fma_f32(a.low, b.low, c.low), v_fma_f32(a.high, b.high, c.high)};
}

}  // namespace gcnkit::isa
