; Two instructions in one, in wave32 only. One result register is even and one odd, and the sources in each position
; are in different banks (the register's number modulo 4).
; needs: dual_issue
.include "idiom.inc"

.idiom dual_issue, in="a, b", out="sum, product"
  v_dual_add_f32 v[sum], v[a], v[b] :: v_dual_mul_f32 v[product], v[b], v[a]
.end_idiom sum, product
