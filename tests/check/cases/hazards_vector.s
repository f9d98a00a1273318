; rules: hazard-dpp hazard-readlane hazard-permlane hazard-store-data hazard-transcendental hazard-partial-result hazard-dot hazard-wide-shift
; targets: gfx803..gfx950

; case: a reduction by DPP with no pauses
; targets: all
  v_add_f32 v1, v0, v0 row_shr:1 bound_ctrl:0
  v_add_f32 v1, v1, v1 row_shr:2 bound_ctrl:0 ; error: hazard-dpp on gfx803..gfx950 "v1 is read by DPP" "fix: s_nop 1."
  v_mov_b32 v2, 0
  v_add_f32 v1, v1, v1 row_shr:4 bound_ctrl:0 ; error: hazard-dpp on gfx803..gfx950 "has 1" "fix: s_nop 0."

; case: DPP after enough, and a plain read after DPP
  v_mov_b32 v1, 0
  s_nop 1
  v_mov_b32 v2, v1 row_shr:1
  v_mov_b32 v3, v2

; case: the operands that DPP does not permute
  v_mov_b32 v1, 0
  v_add_f32 v2, v0, v1 row_shr:1              ; warning: hazard-dpp "fix: s_nop 1."
  v_mov_b32 v3, 0
  v_mov_b32 v3, v0 row_shr:1                  ; warning: hazard-dpp "partly" "fix: s_nop 1."
  v_mov_b32 v4, 0
  v_mov_b32 v4, v0 row_shr:1 bound_ctrl:0

; case: DPP after v_cmpx
  v_cmpx_eq_u32 vcc, 0, v0
  v_mov_b32 v2, v1 row_shr:1                  ; error: hazard-dpp "exec" "fix: s_nop 4."

; case: DPP after a scalar write of EXEC
  s_mov_b64 exec, -1
  v_mov_b32 v2, v1 row_shr:1

; case: a lane of a fresh result
  v_mov_b32 v1, 0
  v_readfirstlane_b32 s8, v1                  ; error: hazard-readlane on gfx942 gfx950 "fix: s_nop 0."
  v_cmpx_eq_u32 vcc, 0, v0
  v_readlane_b32 s8, v2, 0                    ; error: hazard-readlane on gfx942 gfx950 "exec" "fix: s_nop 3."

; case: a lane after enough
  v_mov_b32 v1, 0
  s_nop 0
  v_readfirstlane_b32 s8, v1
  v_cmpx_eq_u32 vcc, 0, v0
  s_nop 3
  v_writelane_b32 v2, 1, 0

; case: swapping halves of a wave
; targets: gfx950
  v_mov_b32 v2, 0
  v_permlane32_swap_b32 v1, v2                ; error: hazard-permlane "fix: s_nop 1."
  v_cmpx_eq_u32 vcc, 0, v0
  v_permlane16_swap_b32 v3, v4                ; error: hazard-permlane "fix: s_nop 3."
  s_nop 1
  v_permlane16_swap_b32 v3, v4

; case: v_permlane after v_cmpx, which s_nop does not mend
; targets: permlane16
  v_cmpx_eq_u32 0, v0
  s_nop 7
  v_permlane16_b32 v1, v2, s8, s9             ; error: hazard-permlane "fix: v_mov_b32 v0, v0."

; case: v_nop may not mend it, but work does
; targets: permlane16
  v_cmpx_eq_u32 0, v0
  v_nop
  v_permlanex16_b32 v1, v2, s8, s9            ; warning: hazard-permlane "fix: v_mov_b32 v0, v0."
  v_cmpx_eq_u32 0, v0
  v_mov_b32 v0, v0
  v_permlanex16_b32 v1, v2, s8, s9

; case: a wide store's data is overwritten
; targets: gfx803..gfx1100
  buffer_store_dwordx4 v[4:7], off, s[4:7], 0 ; note: on gfx803..gfx950 "read here"
  v_mov_b32 v6, 0   ; error: hazard-store-data on gfx803..gfx90a "fix: s_nop 0." ; error: hazard-store-data on gfx942 gfx950 "fix: s_nop 1."

; case: the same with a scalar offset, which LLVM 22 lets through
  buffer_store_dwordx4 v[4:7], v0, s[4:7], s8 offen
  v_mov_b32 v5, 0                             ; error: hazard-store-data on gfx942 gfx950 "fix: s_nop 0."

; case: the branch between them leads there only with no active lane, so nothing is stored
  flat_store_dwordx4 v[0:1], v[4:7]
  s_cbranch_execz 1f
  s_nop 0
1:
  v_mov_b32 v4, 0
  flat_store_dwordx4 v[0:1], v[4:7]
  s_cbranch_execnz 2f
  v_mov_b32 v4, 0
2:

; case: it leads there with active lanes
  flat_store_dwordx4 v[0:1], v[4:7]
  s_cbranch_execz 1f
  v_mov_b32 v4, 0                             ; error: hazard-store-data on gfx942 gfx950 "has 1"
1:
  flat_store_dwordx4 v[0:1], v[8:11]
  s_cbranch_execnz 2f
  s_nop 0
2:
  v_mov_b32 v8, 0                             ; error: hazard-store-data on gfx942 gfx950 "has 1"
  flat_store_dwordx4 v[0:1], v[4:7]
  s_cbranch_execz 3f
3:
  v_mov_b32 v4, 0                             ; error: hazard-store-data on gfx942 gfx950 "has 1"

; case: a flat store, and a wide compare-and-swap
  flat_store_dwordx3 v[0:1], v[4:6]
  v_mov_b32 v4, 0                             ; error: hazard-store-data
  flat_atomic_cmpswap_x2 v[0:1], v[8:11]
  v_mov_b32 v11, 0                            ; error: hazard-store-data

; case: a narrow store, an address, LDS, and a wide store after enough
  flat_store_dwordx2 v[0:1], v[4:5]
  v_mov_b32 v4, 0
  flat_store_dwordx4 v[0:1], v[4:7]
  v_mov_b32 v0, 0
  s_nop 0
  v_mov_b32 v4, 0
  ds_write_b128 v0, v[4:7]
  v_mov_b32 v4, 0

; case: a transcendental result is read at once
; targets: all
  v_exp_f32 v1, v0
  v_add_f32 v2, v1, v1  ; error: hazard-transcendental on gfx942 gfx950 "fix: s_nop 0." ; error: hazard-transcendental on gfx1100 "fix: s_waitcnt_depctr 0x0fff."

; case: s_nop, or another transcendental, is enough only on CDNA
; targets: all
  v_rcp_f32 v1, v0
  s_nop 7
  v_add_f32 v2, v1, v1                        ; error: hazard-transcendental on gfx1100
  v_rcp_f32 v3, v0
  v_sqrt_f32 v4, v3                           ; error: hazard-transcendental on gfx1100

; case: five vector instructions are too few, and six are enough
; targets: gfx1100
  v_rcp_f32 v1, v0
  .rept 5
  v_mov_b32 v9, 0
  .endr
  v_add_f32 v2, v1, v1                        ; error: hazard-transcendental "has 5"
  v_rcp_f32 v3, v0
  .rept 6
  v_mov_b32 v9, 0
  .endr
  v_add_f32 v2, v3, v3

; case: what else makes the result safe
; targets: gfx1100
  v_rcp_f32 v1, v0
  v_rcp_f32 v2, v0
  v_rcp_f32 v3, v0
  v_mov_b32 v9, v1
  s_waitcnt_depctr 0xfff
  v_mov_b32 v9, v3
  v_rcp_f32 v4, v0
  ds_store_b32 v0, v4
  v_mov_b32 v9, v4

; case: a wait for another counter does not
; targets: gfx1100
  v_rcp_f32 v1, v0
  s_waitcnt_depctr 0xfffe
  s_delay_alu instid0(TRANS32_DEP_1)
  v_dual_mov_b32 v8, v2 :: v_dual_mov_b32 v9, v1 ; error: hazard-transcendental

; case: a lane of a transcendental result is overwritten
; targets: gfx942 gfx950 gfx1100
  v_rcp_f32 v1, v0
  v_writelane_b32 v1, 0, 0                    ; warning: hazard-transcendental "partly"

; case: a result that is put in the high half
; targets: gfx900..gfx950
  v_add_f16_sdwa v1, v0, v0 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE
  v_mov_b32 v2, v1                            ; error: hazard-partial-result on gfx942 gfx950 "fix: s_nop 0."
  v_mad_u16 v3, v0, v0, v0 op_sel:[0,0,0,1]
  v_add_f16_sdwa v3, v0, v0 dst_sel:WORD_0 dst_unused:UNUSED_PRESERVE ; error: hazard-partial-result on gfx942 gfx950
  v_mov_b32 v3, 0                             ; warning: hazard-partial-result on gfx942 gfx950

; case: a byte of fp8
; targets: gfx942 gfx950
  v_cvt_sr_fp8_f32 v1, v0, v2 op_sel:[0,0,1,0]
  v_mov_b32 v3, v1                            ; error: hazard-partial-result "fix: s_nop 0."

; case: op_sel on a source, packed math, and a store
; targets: gfx900..gfx950
  v_mad_u16 v1, v0, v0, v0 op_sel:[1,0,0,0]
  v_pk_add_f16 v2, v1, v1 op_sel:[0,1]
  v_mad_u16 v3, v2, v0, v0 op_sel:[0,0,0,1]
  ds_write_b32 v0, v3

; case: a dot product is read or overwritten at once
; targets: dot_products
  v_dot2_f32_f16 v1, v2, v3, v1
  v_add_f32 v4, v1, v1                        ; error: hazard-dot on gfx90a..gfx950 "fix: s_nop 2."
  v_dot4_u32_u8 v5, v2, v3, v5
  ds_write_b32 v0, v5                         ; error: hazard-dot on gfx90a..gfx950 "fix: s_nop 2."
  v_dot4_u32_u8 v6, v2, v3, v6
  v_dot4_u32_u8 v7, v6, v3, v7                ; error: hazard-dot on gfx90a..gfx950 "factor" "fix: s_nop 2."
  v_mov_b32 v7, 0                             ; error: hazard-dot on gfx90a..gfx950 "overwritten"
  v_dot4_u32_u8 v8, v2, v3, v8
  v_dot8_u32_u4 v8, v2, v3, v8                ; error: hazard-dot on gfx90a..gfx950

; case: a chain of one dot product, read after enough
; targets: dot_products
  v_dot2_f32_f16 v1, v2, v3, v1
  v_dot2_f32_f16 v1, v4, v5, v1
  s_nop 2
  v_add_f32 v4, v1, v1

; case: a dot product into an MFMA
; targets: gfx90a..gfx950
  v_dot2_f32_f16 v1, v2, v3, v1
  v_mfma_f32_4x4x1f32 a[0:3], v1, v2, 0       ; error: hazard-dot "fix: s_nop 2."

; case: LLVM 22 does not wait there
; targets: gfx90a..gfx950
; options: compiled
  v_dot2_f32_f16 v1, v2, v3, v4
  v_mfma_f32_4x4x1f32 a[0:3], v1, v2, 0       ; warning: hazard-dot

; case: a 64-bit shift by the last VGPR
; targets: gfx908 gfx90a gfx942
  .amdhsa_next_free_vgpr 8
  v_lshlrev_b64 v[0:1], v7, v[2:3]            ; error: hazard-wide-shift on gfx90a "v7"

; case: it is not the last
; targets: gfx90a
  .amdhsa_next_free_vgpr 12
  v_lshlrev_b64 v[0:1], v7, v[2:3]
