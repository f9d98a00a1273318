; C = A * transpose(B) on the matrix unit: MFMA on CDNA, WMMA on RDNA. A is m x k halves, B is n x k halves and C is
; m x n floats, all row-major. The unit wants both operands along k, and k is a multiple of 8 so that each load can take
; 16 bytes. Launch a group of 256 for each tile of 128 x 128 of C. Each matrix has fewer than 2^32 elements, and n and k
; are below 2^22.
;
; A group walks along k in steps of 32, through LDS. Each wave keeps `wave_size` rows and 64 columns of C in registers.
; needs: mfma|wmma
.include "gcnkit.inc"

.if !has_mfma && !has_wmma
  .error "matrix_gemm needs mfma or wmma"
  .end
.endif

.set pitch, 80  ; both tiles are [128][32 along k], with rows padded to spread the reads over the LDS banks

; One instruction multiplies two blocks of 16 x 16. A lane holds `dwords` of row lane % 16 of A, the same of B, and
; `results` of column lane % 16 of C. Which ones depends on its part of the wave, lane / 16.
.set parts, wave_size / 16
.set results, 16 / parts
.if target_generation == 11  ; every part holds all 16 halves, and they take the rows of C in turn
  .set dwords, 8
  .set row_step, parts
.else  ; the parts share the halves, in any way that is the same for A and B, and each has adjacent rows of C
  .set dwords, 8 / parts
  .set row_step, 1
.endif

; Runs `statement` with `counter` set to each number below `count`.
.macro for counter, count, statement:vararg
  .set \counter, 0
  .rept \count
    \statement
    .set \counter, \counter + 1
  .endr
.endm

; Starts to load the tiles at v[along]. A work-item takes 8 halves of two rows of each. Past k they must be 0, which an
; offset out of bounds gives. Rows past m or n load as 0 too.
.macro fetch_tiles
  compare lt_u32, v[along], s[k]
  .irp h, 0, 1
    v_lshl_add_u32 v[offsets+\h], v[along], 1, v[row_starts+\h]
  .endr
  mask_ready vcc, gap=2
  .irp h, 0, 1
    select v[offsets+\h], v[offsets+\h], -16
    buffer_load dwordx4, from_a+4*\h, offsets+\h, as
    buffer_load dwordx4, from_b+4*\h, offsets+\h, bs
  .endr
.endm

; Reads 16 bytes, piece `p`, of what the lane holds of block `i` for both halves of a step.
.macro read_piece v_operands, v_address, tile
  .set to, \v_operands + 2 * dwords * i + 4 * p
  ds_read_b128 v[to:to+3], v[\v_address] offset:\tile + 16 * pitch * i + 16 * p
.endm

; Adds one half of a step to block [i][j] of the wave's part of C.
.macro multiply
  .set x, a + (2 * i + half) * dwords
  .set y, b + (2 * j + half) * dwords
  .set z, sums + (4 * i + j) * results
  .if has_mfma
    v_mfma_f32_16x16x16f16 a[z:z+3], v[x:x+1], v[y:y+1], a[z:z+3]
  .else
    v_wmma_f32_16x16x16_f16 v[z:z+results-1], v[x:x+dwords-1], v[y:y+dwords-1], v[z:z+results-1]
  .endif
.endm

; Stores result `r` of block [i][j]. The bounds drop the rows past m.
.macro store_result
  .set z, sums + (4 * i + j) * results + r
  .if has_mfma
    v_accvgpr_read_b32 v[value], a[z]
    .set z, value
  .endif
  v_mad_u32_u24 v[offset], s[n], 16 * i + row_step * r, v[corner]
  v_lshlrev_b32 v[offset], 2, v[offset]
  buffer_store dword, z, offset, cs
.endm

.macro store_column
  narrow_lanes lt_u32, v[column], s[n]
  v_mad_u32_u24 v[corner], v[row], s[n], v[column]
  for i, parts, for r, results, store_result
  add_u32 v[column], 16, v[column]
.endm

; A resource for a matrix from the first row of the group's tile on.
.macro tile_resource s_buffer, s_pointer, s_group, s_rows, s_columns, bytes
  s_mul_i32 s[count], s[\s_rows], s[\s_columns]
  s_mul_i32 s[first], s[\s_group], s[\s_columns]
  s_lshl_b32 s[first], s[first], 7
  buffer_slice \s_buffer, \s_pointer, s[first], s[count], \bytes
.endm

.kernel matrix_gemm, lean=1
  .arg m, uint
  .arg n, uint
  .arg k, uint
  .arg A, half*, const
  .arg B, half*, const
  .arg C, float*
  .builtin group_id_y
  .group_size 256
  .lds a_tile, 128 * pitch
  .lds b_tile, 128 * pitch
  .sgpr first, count, done
  .sgprs 4, as, bs, cs
  .vgpr part, row, column, along, a_read, b_read, write
  .vgprs 2, row_starts, offsets
  .vgprs 8, from_a, from_b
  .vgprs 2*dwords*parts, a
  .vgprs 2*dwords*4, b
  .if has_mfma
    .agprs 64, sums
  .else
    .vgprs 64, sums
  .endif
.body
  v_and_b32_e64 v[along], s[k], 7
  assert eq_u32, 0, v[along], "k is %u, and must be a multiple of 8", s[k]
  tile_resource as, A, group_id_y, m, k, 2
  tile_resource bs, B, group_id_x, n, k, 2
  tile_resource cs, C, group_id_y, m, n, 4

  ; Four work-items load a row of a tile.
  v_lshrrev_b32 v[row], 2, v[local_id_x]
  v_and_b32 v[along], 3, v[local_id_x]
  v_lshlrev_b32 v[along], 3, v[along]
  v_mul_u32_u24 v[write], pitch, v[row]
  v_lshl_add_u32 v[write], v[along], 1, v[write]
  v_mul_u32_u24 v[row_starts], s[k], v[row]
  v_lshlrev_b32 v[row_starts], 1, v[row_starts]
  v_lshl_add_u32 v[row_starts+1], s[k], 7, v[row_starts]
  fetch_tiles

  ; The wave's part of the tile starts at [wave / 2 * wave_size][wave % 2 * 64].
  v_lshrrev_b32 v[row], 1, v[local_id_x]
  v_and_b32 v[row], -wave_size, v[row]
  v_bfe_u32 v[column], v[local_id_x], 5 + mask_last, 1
  v_bfe_u32 v[part], v[local_id_x], 4, 1 + mask_last
  v_and_b32 v[a_read], 15, v[local_id_x]
  v_lshl_add_u32 v[column], v[column], 6, v[a_read]
  add_u32 v[a_read], v[a_read], v[row]
  v_mul_u32_u24 v[a_read], pitch, v[a_read]
  v_mul_u32_u24 v[b_read], pitch, v[column]
  .if dwords < 8
    v_mad_u32_u24 v[a_read], v[part], 8 * dwords, v[a_read]
    v_mad_u32_u24 v[b_read], v[part], 8 * dwords, v[b_read]
  .endif
  .if has_mfma
    for i, 64, v_accvgpr_write_b32 a[sums+i], 0
  .else
    for i, 64, v_mov_b32 v[sums+i], 0
  .endif
  s_mov_b32 s[done], 0

.Lnext_tiles:
  wait_loads
  barrier lds=0  ; every wave has finished with the tiles before these
  .irp h, 0, 1
    ds_write_b128 v[write], v[from_a+4*\h:from_a+4*\h+3] offset:a_tile + 64 * pitch * \h
    ds_write_b128 v[write], v[from_b+4*\h:from_b+4*\h+3] offset:b_tile + 64 * pitch * \h
  .endr
  barrier
  for i, parts, for p, dwords/2, read_piece a, a_read, a_tile
  for i, 4, for p, dwords/2, read_piece b, b_read, b_tile
  add_u32 v[along], 32, v[along]
  fetch_tiles  ; these arrive while the unit works
  wait_lds
  for half, 2, for i, parts, for j, 4, multiply
  s_add_u32 s[done], s[done], 32
  s_cmp_lt_u32 s[done], s[k]
  s_cbranch_scc1 .Lnext_tiles

  ; The first row of a block that each part holds. Nothing interlocks a result of MFMA, but the last one is not read
  ; for many instructions yet.
  .vgpr corner, offset, value
  .if has_mfma
    v_lshlrev_b32 v[part], 2, v[part]
  .elseif target_generation >= 12  ; 0, 8, 4, 12
    v_bfrev_b32 v[part], v[part]
    v_lshrrev_b32 v[part], 28, v[part]
  .endif
  add_u32 v[row], v[row], v[part]
  v_lshl_add_u32 v[column], s[group_id_x], 7, v[column]
  for j, 4, store_column
.end_kernel
