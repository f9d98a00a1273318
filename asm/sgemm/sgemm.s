; C = A * B for row-major floats: A is m x k, B is k x n. Launch a group of 16 x 16 for each tile of 128 x 128 of C.
; Each matrix has fewer than 2^32 elements, and n and k are below 2^22.
;
; A group walks along k in steps of 16, through LDS. Each work-item keeps 8 x 8 of C in registers, so that four LDS
; reads feed 64 multiply-adds. Its rows, and its columns, are two runs of four that lie 64 apart, so that neighbouring
; lanes read neighbouring LDS. Both global and LDS loads are issued a step before they are needed.
.include "gcnkit.inc"

.set pitch, 4 * 132  ; both tiles are [16 along k][128], with rows padded to spread the stores of A over the LDS banks

; Starts to load the tiles at s[done] along k. A work-item takes one k of its rows of A, and one of its columns of B.
; Rows past m and columns past n load anything, and are never stored.
.macro fetch_tiles
  s_add_u32 s[first], s[a_first], s[done]
  buffer_slice matrix, A, s[first], s[a_count], 4
  v_mov_b32 v[offset], v[a_offset]
  .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    buffer_load dword, from_a+\i, offset, matrix
    next_row \i, a_pitch
  .endr
  s_mul_i32 s[first], s[done], s[n]
  s_add_u32 s[first], s[first], s[left]
  buffer_slice matrix, B, s[first], s[b_count], 4
  buffer_load dwordx4, from_b, b_offset, matrix
  buffer_load dwordx4, from_b+4, b_offset, matrix, 256
.endm

; Moves v[offset] on from the work-item's row `i`, in a matrix whose rows are s_pitch bytes apart.
.macro next_row i, s_pitch
  .if \i == 3
    v_mad_u32_u24 v[offset], s[\s_pitch], 61, v[offset]
  .elseif \i < 7
    add_u32 v[offset], s[\s_pitch], v[offset]
  .endif
.endm

; Each of `a` and `b` holds the operands of two steps.
.macro read_operands step
  .irp run, 0, 1
    .set to, 8 * ((\step) % 2) + 4 * \run
    ds_read_b128 v[a+to:a+to+3], v[a_read] offset:a_tile + (\step) * pitch + 256 * \run
    ds_read_b128 v[b+to:b+to+3], v[b_read] offset:b_tile + (\step) * pitch + 256 * \run
  .endr
.endm

.macro multiply step
  .set from, 8 * (\step % 2)
  .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    .irp j, 0, 1, 2, 3, 4, 5, 6, 7
      v_fma_f32 v[sums+8*\i+\j], v[a+from+\i], v[b+from+\j], v[sums+8*\i+\j]
    .endr
  .endr
.endm

.kernel sgemm, lean=1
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
  .sgpr top, left, done, a_first, a_count, b_count, a_pitch, c_pitch
  .sgprs 4, matrix
  .vgpr offset, a_offset, b_offset, a_read, b_read, a_write, b_write
  .vgprs 8, from_a, from_b
  .vgprs 16, a, b
  .vgprs 64, sums
.body
  .free kernarg
  .sgpr first, c_count  ; a pair that no vector instruction reads, so that writing it needs no wait
  s_lshl_b32 s[top], s[group_id_y], 7
  s_lshl_b32 s[left], s[group_id_x], 7
  s_lshl_b32 s[a_pitch], s[k], 2
  s_lshl_b32 s[c_pitch], s[n], 2
  s_mul_i32 s[a_first], s[top], s[k]
  s_mul_i32 s[a_count], s[m], s[k]
  s_mul_i32 s[b_count], s[k], s[n]
  s_mov_b32 s[done], 0

  ; The work-item's first row in the tile is 4 * local_id_y, and its first column 4 * local_id_x.
  v_lshlrev_b32 v[a_read], 4, v[local_id_y]
  v_lshlrev_b32 v[b_read], 4, v[local_id_x]
  v_mov_b32 v[offset], pitch
  v_mad_u32_u24 v[a_write], v[local_id_x], v[offset], v[a_read]
  v_mad_u32_u24 v[b_write], v[local_id_y], v[offset], v[b_read]
  v_lshlrev_b32 v[a_offset], 2, v[local_id_x]
  v_mad_u32_u24 v[a_offset], v[a_read], s[k], v[a_offset]
  v_mad_u32_u24 v[b_offset], v[local_id_y], s[c_pitch], v[b_read]
  fetch_tiles
  .set i, 0
  .rept 64
    v_mov_b32 v[sums+i], 0
    .set i, i + 1
  .endr

  .exposed done, vcc
.Lnext_tiles:
  ; Past k, both tiles must hold 0: the bounds see to that for B, and a select for A.
  add_u32 v[offset], s[done], v[local_id_x]
  compare lt_u32, v[offset], s[k]
  wait_loads
  mask_ready vcc, gap=1
  .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    select v[from_a+\i], v[from_a+\i], 0
  .endr
  barrier lds=0  ; every wave has finished with the tiles before these
  .irp run, 0, 1
    ds_write_b128 v[a_write], v[from_a+4*\run:from_a+4*\run+3] offset:a_tile + 256 * \run
    ds_write_b128 v[b_write], v[from_b+4*\run:from_b+4*\run+3] offset:b_tile + 256 * \run
  .endr
  barrier
  read_operands 0
  s_add_u32 s[done], s[done], 16
  scalar_ready done
  fetch_tiles  ; after the last step these go unused
  .irp step, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
    read_operands \step+1
    wait_lds 4
    multiply \step
  .endr
  wait_lds
  multiply 15
  s_cmp_lt_u32 s[done], s[k]
  s_cbranch_scc1 .Lnext_tiles

  ; The bounds drop the rows past m, and EXEC the columns past n.
  .vgpr column
  s_mul_i32 s[c_count], s[m], s[n]
  s_mul_i32 s[first], s[top], s[n]
  buffer_slice matrix, C, s[first], s[c_count], 4
  .irp j, 0, 1, 2, 3, 4, 5, 6, 7
    v_mad_u32_u24 v[column], v[local_id_x], 4, s[left]
    add_u32 v[column], (\j%4+\j/4*64), v[column]
    narrow_lanes lt_u32, v[column], s[n]
    v_lshlrev_b32 v[offset], 2, v[column]
    v_mad_u32_u24 v[offset], v[a_read], s[n], v[offset]
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
      buffer_store dword, sums+8*\i+\j, offset, matrix
      next_row \i, c_pitch
    .endr
  .endr
.end_kernel
