; Appends the negative values to a list, with one atomic for each wave instead of one for each lane.
.include "gcnkit.inc"

.kernel atomic_compaction
  .arg values, int*, const
  .arg list, int*
  .arg length, uint*
  .sgpr count, base
  .mask keepers
  .vgpr offset, value, rank, added, old
.body
  v_lshlrev_b32 v[offset], 2, v[local_id_x]
  global_load dword, value, offset, values
  wait_loads
  keep_lanes gt_i32, 0, v[value], skip=1f
  v_mbcnt_lo_u32_b32 v[rank], exec_lo, 0  ; the number of keepers below this lane
  .if wave_size == 64
    v_mbcnt_hi_u32_b32 v[rank], exec_hi, v[rank]
    salu s_bcnt1_i32_b64 s[count], exec
  .else
    salu s_bcnt1_i32_b32 s[count], exec_lo
  .endif
  if_lanes keepers, eq_u32, 0, v[rank]
    v_mov_b32 v[added], s[count]
    global_atomic add, added, rank, length, v_old=old
    wait_loads
    first_lane base, old
  end_lanes keepers
  add_u32 v[rank], s[base], v[rank]
  v_lshlrev_b32 v[offset], 2, v[rank]
  global_store dword, value, offset, list
1:
.end_kernel
