; Two 16-bit adds at once, which with clamp stop at the limits instead of wrapping.
; needs: packed_math
.include "idiom.inc"

.idiom packed_saturate, in="a, b", out=sums
  v_pk_add_i16 v[sums], v[a], v[b] clamp
.end_idiom sums
