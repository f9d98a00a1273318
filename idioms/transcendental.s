; The hardware's approximations are within 1 ULP on normal numbers. One that feeds another instruction needs a pause.
.include "idiom.inc"

.idiom transcendental, in=x, out=twice_inverse
  v_rcp_f32 v[x], v[x]
  transcendental_ready
  v_add_f32 v[twice_inverse], v[x], v[x]
.end_idiom twice_inverse
