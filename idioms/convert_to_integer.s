; A conversion to an integer cuts toward zero, stops at the limits, and makes a NaN 0. Round first for the nearest.
.include "idiom.inc"

.idiom convert_to_integer, in=x, out="cut, nearest"
  v_cvt_i32_f32 v[cut], v[x]
  v_rndne_f32 v[nearest], v[x]
  v_cvt_i32_f32 v[nearest], v[nearest]
.end_idiom cut, nearest
