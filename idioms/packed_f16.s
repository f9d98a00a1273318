; Two half-precision adds at once. op_sel and op_sel_hi pick each source's half for the low and the high result, and
; neg_lo negates it for the low one. With the halves as a complex number, this is a + i * b.
; needs: packed_math
.include "idiom.inc"

.idiom packed_f16, in="a, b", out=sum
  v_pk_add_f16 v[sum], v[a], v[b] op_sel:[0,1] op_sel_hi:[1,0] neg_lo:[0,1]
.end_idiom sum
