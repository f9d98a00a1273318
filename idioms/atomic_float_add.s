; Adds floats into bins in memory. The order is not fixed, and the bins must be in the card's own (hipMalloc) memory.
; needs: float_atomic_add
.include "idiom.inc"

.idiom atomic_float_add, in="value, bin", out=sums
  v_lshlrev_b32 v[bin], 2, v[bin]
  .if target_generation >= 12
    global_atomic_add_f32 v[bin], v[value], s[array_sums:array_sums+1] scope:SCOPE_DEV
  .else
    global_atomic_add_f32 v[bin], v[value], s[array_sums:array_sums+1]
  .endif
.end_kernel
