; C = A * B on the matrix unit, MFMA on CDNA and WMMA on RDNA. A is m x k halves, B is k x n halves and C is m x n floats,
; all row-major. Launch a group of one wave for each tile of 16 x 16 of C. Halves are loaded one by one, so any size and
; alignment will do. With both sides rounded up to 16, each matrix is under 4 GiB.
.include "gcnkit.inc"

.if !has_mfma && !has_wmma
  .error "matrix_gemm needs mfma or wmma"
  .end
.endif

; One instruction multiplies two tiles of 16 x 16. A lane holds `halves` of row lane % 16 of A, the same of that column of
; B, and `results` of that column of C. Which ones depends on its part of the wave, lane / 16.
.set parts, wave_size / 16
.set results, 16 / parts
.if target_generation == 11  ; every part holds all 16 halves, and they take the rows of C in turn
  .set halves, 16
  .set row_step, parts
.else  ; the parts share the halves, in any way that is the same for A and B, and each has adjacent rows of C
  .set halves, 16 / parts
  .set row_step, 1
.endif

.macro matrix_resource s_buffer, s_pointer, rows, columns, bytes
  salu s_mul_i32 s[count], s[\rows], s[\columns]
  buffer_resource \s_buffer, \s_pointer, s[count], \bytes
.endm

; The offset of [row][column] in a matrix with rows of `width`, and elements of 2^shift bytes.
.macro locate row, column, width, shift
  v_mul_lo_u32 v[offset], v[\row], s[\width]
  add_u32 v[offset], v[offset], v[\column]
  v_lshlrev_b32 v[offset], \shift, v[offset]
.endm

.kernel matrix_gemm
  .arg m, uint
  .arg n, uint
  .arg k, uint
  .arg A, half*, const
  .arg B, half*, const
  .arg C, float*
  .builtin group_id_y
  .group_size wave_size
  .sgpr count, done
  .sgprs 4, as, bs, cs
  .vgpr part, row, column, along, offset
  .vgprs halves, from_a, from_b
  .vgprs results, sums
  .if has_mfma
    .agprs results, acc
  .endif
.body
  matrix_resource as, A, m, k, 2
  matrix_resource bs, B, k, n, 2
  matrix_resource cs, C, m, n, 4
  v_lshrrev_b32 v[part], 4, v[local_id_x]
  v_and_b32 v[column], 15, v[local_id_x]
  v_lshl_add_u32 v[row], s[group_id_y], 4, v[column]
  v_lshl_add_u32 v[column], s[group_id_x], 4, v[column]
  .set i, 0
  .rept results
    .if has_mfma
      v_accvgpr_write_b32 a[acc+i], 0
    .else
      v_mov_b32 v[sums+i], 0
    .endif
    .set i, i + 1
  .endr
  salu s_mov_b32 s[done], 0

.Lnext_tiles:
  ; Past k, both operands must be 0: the bounds see to that for B, and for A an offset that is out of bounds.
  v_mad_u32_u24 v[along], v[part], halves % 16, s[done]
  .set i, 0
  .rept halves
    locate row, along, k, 1
    compare lt_u32, v[along], s[k]
    select v[offset], v[offset], -2
    buffer_load ushort, from_a+i, offset, as
    locate along, column, n, 1
    buffer_load ushort, from_b+i, offset, bs
    add_u32 v[along], 1, v[along]
    .set i, i + 1
  .endr
  wait_loads
  .set i, 0
  .rept halves / 2
    v_lshl_or_b32 v[from_a+i], v[from_a+2*i+1], 16, v[from_a+2*i]
    v_lshl_or_b32 v[from_b+i], v[from_b+2*i+1], 16, v[from_b+2*i]
    .set i, i + 1
  .endr
  salu s_add_u32 s[done], s[done], 16  ; these two are also the wait states before MFMA reads a VGPR just written
  s_cmp_lt_u32 s[done], s[k]
  .if has_mfma
    v_mfma_f32_16x16x16f16 a[acc:acc+3], v[from_a:from_a+1], v[from_b:from_b+1], a[acc:acc+3]
  .else
    v_wmma_f32_16x16x16_f16 v[sums:sums+results-1], v[from_a:from_a+halves/2-1], v[from_b:from_b+halves/2-1], v[sums:sums+results-1]
  .endif
  s_cbranch_scc1 .Lnext_tiles

  ; The first row of C that each part holds.
  .if has_mfma
    s_nop 9  ; nothing interlocks MFMA's result: with the branch, this makes the 11 wait states of the slowest target
    .irp r, 0, 1, 2, 3
      v_accvgpr_read_b32 v[sums+\r], a[acc+\r]
    .endr
    v_lshlrev_b32 v[part], 2, v[part]
  .elseif target_generation >= 12  ; 0, 8, 4, 12
    v_bfrev_b32 v[part], v[part]
    v_lshrrev_b32 v[part], 28, v[part]
  .endif
  v_lshl_add_u32 v[row], s[group_id_y], 4, v[part]

  ; The bounds drop the rows past m, and EXEC the columns past n.
  keep_lanes lt_u32, v[column], s[n]
  .set i, 0
  .rept results
    locate row, column, n, 2
    buffer_store dword, sums+i, offset, cs
    add_u32 v[row], row_step, v[row]
    .set i, i + 1
  .endr
.end_kernel
