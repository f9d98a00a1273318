; out[c][r] = in[r][c], for row-major matrices of dwords. Launch a group of 32 x 8 for each tile of 32 x 32 of `in`.
; A tile goes through LDS, so that a wave both reads and writes along rows of global memory.
; With both sides rounded up to 32, a matrix is under 4 GiB.
.include "gcnkit.inc"

.set pitch, 4 * 33  ; a spare dword in each row of the tile puts a column's elements in different LDS banks

; The work-item's first element is [32 * tile_y + local_id_y][32 * tile_x + local_id_x]; the rest are `step` bytes apart.
.macro locate tile_x, tile_y, width
  s_lshl_b32 s[step], s[\width], 5
  s_lshl_b32 s[left], s[\tile_x], 5
  s_lshl_b32 s[top], s[\tile_y], 5
  scalar_ready top
  add_u32 v[column], s[left], v[local_id_x]
  add_u32 v[offset], s[top], v[local_id_y]
  v_mul_lo_u32 v[offset], v[offset], s[\width]
  add_u32 v[offset], v[offset], v[column]
  v_lshlrev_b32 v[offset], 2, v[offset]
.endm

.kernel transpose, lean=1
  .arg rows, uint
  .arg columns, uint
  .arg in, void*, const
  .arg out, void*
  .builtin local_id_y, group_id_y
  .group_size 32, 8
  .lds tile, 32 * pitch
  .sgpr count, left, top, step
  .sgprs 4, matrix
  .vgpr column, offset, address
  .vgprs 4, value
.body
  s_mul_i32 s[count], s[rows], s[columns]

  ; Rows past the last load as 0. Columns past the last load from the next row. Neither is stored.
  buffer_resource matrix, in, s[count], 4
  locate group_id_x, group_id_y, columns
  .irp i, 0, 1, 2, 3
    buffer_load dword, value+\i, offset, matrix
    add_u32 v[offset], s[step], v[offset]
  .endr
  v_mul_u32_u24 v[address], pitch, v[local_id_y]
  v_mad_u32_u24 v[address], v[local_id_x], 4, v[address]
  wait_loads
  .irp i, 0, 1, 2, 3
    ds_write_b32 v[address], v[value+\i] offset:tile + 8 * \i * pitch
  .endr
  barrier

  v_mul_u32_u24 v[address], pitch, v[local_id_x]
  v_mad_u32_u24 v[address], v[local_id_y], 4, v[address]
  .irp i, 0, 1, 2, 3
    ds_read_b32 v[value+\i], v[address] offset:tile + 8 * \i * 4
  .endr

  ; The bounds drop the rows past the last, and EXEC the columns.
  .exposed top
  buffer_resource matrix, out, s[count], 4
  locate group_id_y, group_id_x, rows
  narrow_lanes lt_u32, v[column], s[rows]
  wait_lds
  .irp i, 0, 1, 2, 3
    buffer_store dword, value+\i, offset, matrix
    add_u32 v[offset], s[step], v[offset]
  .endr
.end_kernel
