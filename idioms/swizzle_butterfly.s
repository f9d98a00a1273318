; A butterfly of ds_swizzle leaves the sum of each 32 lanes in all of them, with no address register.
.include "idiom.inc"

.idiom swizzle_butterfly, in=value, out=sum
  .vgpr other
  v_mov_b32 v[sum], v[value]
  .irp distance, 1, 2, 4, 8, 16
    ds_swizzle_b32 v[other], v[sum] offset:swizzle(SWAP, \distance)
    wait_lds
    add_u32 v[sum], v[sum], v[other]
  .endr
.end_idiom sum
