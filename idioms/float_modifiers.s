; Absolute value, negation and a clamp to [0, 1] come free with a float instruction.
.include "idiom.inc"

.idiom float_modifiers, in="a, b, c", out=result
  v_fma_f32 v[result], |v[a]|, -v[b], v[c] clamp
.end_idiom result
