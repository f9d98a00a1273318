; Widens two 8-bit floats (OCP's E4M3) with one instruction. On gfx942 the same instruction reads another format, FNUZ.
; needs: fp8_ocp
.include "idiom.inc"

.idiom convert_fp8, in=bytes, out="first, second"
  .vgprs 2, pair
  v_cvt_pk_f32_fp8 v[pair:pair+1], v[bytes]
  v_mov_b32 v[first], v[pair]
  v_mov_b32 v[second], v[pair+1]
.end_idiom first, second
