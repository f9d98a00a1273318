; One wave multiplies 16 x 16 matrices of halves on CDNA's matrix unit. `a` is stored by rows and `b` by columns.
; needs: mfma
.include "gcnkit.inc"

.kernel matrix_mfma
  .group_size 64
  .arg a_rows, half*, const
  .arg b_columns, half*, const
  .arg product, float*
  .vgpr line, quarter, offset
  .vgprs 2, from_a, from_b
  .vgprs 4, result
  .agprs 4, sums
.body
  ; A lane holds four consecutive elements, from 4 * quarter on, of row `line` of A and of column `line` of B.
  v_and_b32 v[line], 15, v[local_id_x]
  v_lshrrev_b32 v[quarter], 4, v[local_id_x]
  v_lshl_add_u32 v[offset], v[line], 2, v[quarter]
  v_lshlrev_b32 v[offset], 3, v[offset]
  global_load dwordx2, from_a, offset, a_rows
  global_load dwordx2, from_b, offset, b_columns
  .irp item, 0, 1, 2, 3
    v_accvgpr_write_b32 a[sums+\item], 0
  .endr
  wait_loads
  s_nop 1  ; after a vector instruction writes a source
  v_mfma_f32_16x16x16f16 a[sums:sums+3], v[from_a:from_a+1], v[from_b:from_b+1], a[sums:sums+3]
  s_nop 10  ; nothing waits for the result; gfx90a takes longest, 11 wait states
  .irp item, 0, 1, 2, 3
    v_accvgpr_read_b32 v[result+\item], a[sums+\item]
  .endr
  ; It gets rows 4 * quarter to 4 * quarter + 3 of column `line`. These two also space the reads from the stores.
  v_lshl_add_u32 v[offset], v[quarter], 6, v[line]
  v_lshlrev_b32 v[offset], 2, v[offset]
  .irp item, 0, 1, 2, 3
    global_store dword, result+\item, offset, product, 64*\item
  .endr
.end_kernel
