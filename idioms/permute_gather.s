; Each lane reads a lane of its choice, through the LDS crossbar but with no LDS allocated. In wave64, RDNA 2 and 3
; reach only a lane's own half of the wave, so portable code stays within 32 lanes.
.include "idiom.inc"

.idiom permute_gather, in="value, source", out=gathered
  .vgpr lane
  lane_id lane
  v_bfi_b32 v[source], 31, v[source], v[lane]
  v_lshlrev_b32 v[source], 2, v[source]  ; a byte address
  ds_bpermute_b32 v[gathered], v[source], v[value]
  wait_lds
.end_idiom gathered
