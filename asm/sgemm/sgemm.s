; C = A * B for row-major floats: A is m x k, B is k x n. Launch a group of 16 x 16 for each tile of 64 x 64 of C.
; A group walks along k in steps of 16, through LDS. Each work-item keeps a block of 4 x 4 of C in registers, so that two
; LDS reads feed 16 multiply-adds. With both sides rounded up to 64, each matrix is under 4 GiB.
.include "gcnkit.inc"

.set pitch, 4 * 68  ; both tiles are [16 along k][64], with rows padded to spread the stores of A over the LDS banks

.macro matrix_resource s_buffer, s_pointer, rows, columns
  salu s_mul_i32 s[count], s[\rows], s[\columns]
  buffer_resource \s_buffer, \s_pointer, s[count], 4
.endm

; The offset of [row][column] in a matrix with rows of `width`.
.macro locate v_dst, row, column, width
  v_mul_lo_u32 v[\v_dst], v[\row], s[\width]
  add_u32 v[\v_dst], v[\v_dst], v[\column]
  v_lshlrev_b32 v[\v_dst], 2, v[\v_dst]
.endm

.kernel sgemm
  .arg m, uint
  .arg n, uint
  .arg k, uint
  .arg A, float*, const
  .arg B, float*, const
  .arg C, float*
  .builtin local_id_y, group_id_y
  .group_size 16, 16
  .lds a_tile, 16 * pitch
  .lds b_tile, 16 * pitch
  .sgpr count, done, a_pitch, c_pitch
  .sgprs 4, as, bs, cs
  .vgpr row, column, along, offset, a_read, b_read, a_write, b_write
  .vgprs 4, from_a, from_b
  .vgprs 16, sums
.body
  s_lshl_b32 s[a_pitch], s[k], 2
  s_lshl_b32 s[c_pitch], s[n], 2
  matrix_resource as, A, m, k
  matrix_resource bs, B, k, n
  matrix_resource cs, C, m, n

  ; The block starts at [row][column] of C. Its four rows of A, and columns of B, are 16 bytes of a tile's row.
  v_lshlrev_b32 v[row], 2, v[local_id_y]
  v_lshlrev_b32 v[column], 2, v[local_id_x]
  v_lshlrev_b32 v[a_read], 2, v[row]
  v_lshlrev_b32 v[b_read], 2, v[column]
  v_mad_u32_u24 v[row], s[group_id_y], 64, v[row]
  v_mad_u32_u24 v[column], s[group_id_x], 64, v[column]
  v_mov_b32 v[offset], pitch
  v_mad_u32_u24 v[a_write], v[local_id_x], v[offset], v[a_read]
  v_mad_u32_u24 v[b_write], v[local_id_y], v[offset], v[b_read]
  .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    v_mov_b32 v[sums+\i], 0
  .endr
  salu s_mov_b32 s[done], 0

.Lnext_tiles:
  ; Past k, both tiles must hold 0: the bounds see to that for B, and a select for A. What loads past m or n is not stored.
  add_u32 v[along], s[done], v[local_id_y]
  locate offset, along, column, n
  .irp j, 0, 1, 2, 3
    buffer_load dword, from_b+\j, offset, bs, 4*\j
  .endr
  add_u32 v[along], s[done], v[local_id_x]
  locate offset, row, along, k
  .irp i, 0, 1, 2, 3
    buffer_load dword, from_a+\i, offset, as
    add_u32 v[offset], s[a_pitch], v[offset]
  .endr
  compare lt_u32, v[along], s[k]
  wait_loads
  .irp i, 0, 1, 2, 3
    select v[from_a+\i], v[from_a+\i], 0
  .endr
  barrier  ; every wave has finished with the tiles before these
  ds_write_b128 v[a_write], v[from_a:from_a+3] offset:a_tile
  ds_write_b128 v[b_write], v[from_b:from_b+3] offset:b_tile
  barrier

  .irp step, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    ds_read_b128 v[from_a:from_a+3], v[a_read] offset:a_tile + \step * pitch
    ds_read_b128 v[from_b:from_b+3], v[b_read] offset:b_tile + \step * pitch
    wait_lds
    .irp i, 0, 1, 2, 3
      .irp j, 0, 1, 2, 3
        v_fma_f32 v[sums+4*\i+\j], v[from_a+\i], v[from_b+\j], v[sums+4*\i+\j]
      .endr
    .endr
  .endr
  salu s_add_u32 s[done], s[done], 16
  s_cmp_lt_u32 s[done], s[k]
  s_cbranch_scc1 .Lnext_tiles

  ; The bounds drop the rows past m, and EXEC the columns past n.
  .irp j, 0, 1, 2, 3
    keep_lanes lt_u32, v[column], s[n]
    locate offset, row, column, n
    .irp i, 0, 1, 2, 3
      buffer_store dword, sums+4*\i+\j, offset, cs
      add_u32 v[offset], s[c_pitch], v[offset]
    .endr
    add_u32 v[column], 1, v[column]
  .endr
.end_kernel
