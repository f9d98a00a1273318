; An atomic that the hardware lacks, from a compare-and-swap loop: the group's product, modulo 2^32.
.include "idiom.inc"

.idiom lds_compare_swap, in=factor, out=product, lds=4
  .vgpr cell, seen, old
  .mask everyone
  v_mov_b32 v[cell], shared
  v_mov_b32 v[old], 1
  if_lanes everyone, eq_u32, 0, v[local_id_x]
    ds_write_b32 v[cell], v[old]
  end_lanes everyone
  barrier
1:
  v_mov_b32 v[seen], v[old]
  v_mul_lo_u32 v[product], v[seen], v[factor]
  .if target_generation >= 11  ; RDNA 3 swapped the two data operands
    ds_cmpstore_rtn_b32 v[old], v[cell], v[product], v[seen]
  .else
    ds_cmpst_rtn_b32 v[old], v[cell], v[seen], v[product]
  .endif
  wait_lds
  keep_lanes ne_u32, v[old], v[seen]  ; the lanes that lost try again
  s_cbranch_execnz 1b
  end_lanes everyone
  barrier
  ds_read_b32 v[product], v[cell]
  wait_lds
.end_idiom product
