; A running XOR along each row of 16 lanes. With bound_ctrl, a lane whose source is before the row reads 0.
.include "idiom.inc"

.idiom dpp_row_scan, in=value, out=scan
  v_mov_b32 v[scan], v[value]
  .irp distance, 1, 2, 4, 8
    dpp_ready
    v_xor_b32_dpp v[scan], v[scan], v[scan] row_shr:\distance row_mask:0xf bank_mask:0xf bound_ctrl:1
  .endr
.end_idiom scan
