; A 64-bit add from two 32-bit ones, and its carry out as a number.
.include "idiom.inc"

.idiom carry_chain, in="a_low, a_high, b_low, b_high", out="low, high, carry"
  add_carry_out v[low], v[a_low], v[b_low]
  add_carry_in v[high], v[a_high], v[b_high]
  mask_ready
  select v[carry], 1, 0
.end_idiom low, high, carry
