; Rounds two floats to the nearest halves and packs them. Some targets keep the upper half of a 16-bit result's
; register and some clear it, so the packing reads only the lower.
.include "idiom.inc"

.idiom convert_f16, in="a, b", out=pair
  .sgpr lower_halves
  salu s_mov_b32 s[lower_halves], 0x05040100
  v_cvt_f16_f32 v[a], v[a]
  v_cvt_f16_f32 v[b], v[b]
  v_perm_b32 v[pair], v[b], v[a], s[lower_halves]
.end_idiom pair
