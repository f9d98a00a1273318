; A load that goes from memory to LDS through no VGPR. The group then reads the tile backwards.
; needs: direct_to_lds
.include "gcnkit.inc"

.kernel direct_to_lds
  .group_size 256
  .arg from, uint*, const
  .arg to, uint*
  .lds tile, 1024
  .sgprs 4, source
  .sgpr wave_start
  .vgpr offset, mirror, value
.body
  buffer_resource source, from, 1024
  v_lshlrev_b32 v[offset], 2, v[local_id_x]
  ; Each lane's dword lands at M0 + 4 * lane, so M0 holds the start of this wave's part.
  first_lane wave_start, offset
  s_add_u32 m0, s[wave_start], tile
  s_nop 0  ; before the load reads M0
  buffer_load_dword v[offset], s[source:source+3], 0 offen lds
  wait_loads  ; it counts as a load, not as an LDS instruction
  .if has_lds_needs_m0
    s_mov_b32 m0, -1
  .endif
  barrier
  sub_u32 v[mirror], 1020, v[offset]
  ds_read_b32 v[value], v[mirror] offset:tile
  wait_lds
  global_store dword, value, offset, to
.end_kernel
