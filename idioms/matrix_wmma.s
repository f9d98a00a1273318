; One wave multiplies 16 x 16 matrices of halves on RDNA's matrix unit. `a` is stored by rows and `b` by columns.
; needs: wmma
.include "gcnkit.inc"

; A lane works on row `line` of A and on column `line` of B and of the result. The lanes with one `line` are its parts.
.set parts, wave_size / 16
.set results, 16 / parts
.if target_generation == 11  ; every part holds the whole line, and they take the result's rows in turn
  .set dwords, 8
  .set row_step, parts
.else  ; the parts share the line, in any way that is the same for A and B, and each gets consecutive rows
  .set dwords, 8 / parts
  .set row_step, 1
.endif

.macro load_line v_dst, s_matrix
  .if dwords == 2
    global_load dwordx2, \v_dst, offset, \s_matrix
  .else
    global_load dwordx4, \v_dst, offset, \s_matrix
  .endif
  .if dwords == 8
    global_load dwordx4, \v_dst+4, offset, \s_matrix, 16
  .endif
.endm

.kernel matrix_wmma
  .group_size wave_size
  .arg a_rows, half*, const
  .arg b_columns, half*, const
  .arg product, float*
  .vgpr line, part, row, offset
  .vgprs dwords, from_a, from_b
  .vgprs results, sums
.body
  v_and_b32 v[line], 15, v[local_id_x]
  v_lshrrev_b32 v[part], 4, v[local_id_x]
  v_lshlrev_b32 v[offset], 5, v[line]
  .if target_generation == 11
    v_mov_b32 v[row], v[part]
  .else
    v_mad_u32_u24 v[offset], v[part], 4*dwords, v[offset]
    v_bfrev_b32 v[row], v[part]
    v_lshrrev_b32 v[row], 28, v[row]  ; parts 0 to 3 start at rows 0, 8, 4 and 12
  .endif
  load_line from_a, a_rows
  load_line from_b, b_columns
  wait_loads
  v_wmma_f32_16x16x16_f16 v[sums:sums+results-1], v[from_a:from_a+dwords-1], v[from_b:from_b+dwords-1], 0
  v_lshl_add_u32 v[offset], v[row], 4, v[line]
  v_lshlrev_b32 v[offset], 2, v[offset]
  .set item, 0
  .rept results
    global_store dword, sums+item, offset, product, 64*row_step*item
    .set item, item + 1
  .endr
.end_kernel
