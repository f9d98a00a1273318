; One instruction each to take a signed field, to merge under a mask, and to rotate.
.include "idiom.inc"

.idiom bit_fields, in="a, b, c", out="field, merged, rotated"
  v_bfe_i32 v[field], v[a], 5, 11
  v_bfi_b32 v[merged], v[c], v[a], v[b]
  v_alignbit_b32 v[rotated], v[a], v[a], 7
.end_idiom field, merged, rotated
