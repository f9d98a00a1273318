; Each lane reads the lane before it, across rows. Without bound_ctrl, lane 0 has no source and keeps its old value.
; needs: dpp_wave_shifts
.include "idiom.inc"

.idiom dpp_wave_shift, in=value, out=previous
  v_mov_b32 v[previous], -1
  dpp_ready
  v_mov_b32_dpp v[previous], v[value] wave_shr:1 row_mask:0xf bank_mask:0xf
.end_idiom previous
