; Each lane sends its value to a lane of its choice: here lane * 5, modulo 32 as in permute_gather.s.
.include "idiom.inc"

.idiom permute_scatter, in=value, out=received
  .vgpr lane, destination
  lane_id lane
  v_mul_u32_u24 v[destination], 5, v[lane]
  v_bfi_b32 v[destination], 31, v[destination], v[lane]
  v_lshlrev_b32 v[destination], 2, v[destination]
  ds_permute_b32 v[received], v[destination], v[value]
  wait_lds
.end_idiom received
