; rules: register-count

; case: a VGPR past the allocation
  v_mov_b32 v15, 0
  v_mov_b32 v16, 0  ; error: register-count "v16 is past the 16 VGPRs" "next_free_vgpr to at least 21."
  v_mov_b32 v20, 0
  .amdhsa_next_free_vgpr 16

; case: the last VGPR
  v_mov_b32 v15, 0
  .amdhsa_next_free_vgpr 16

; case: the end of a tuple
  s_mov_b32 m0, -1
  ds_read_b128 v[14:17], v0  ; error: register-count "v[14:17]"
  .amdhsa_next_free_vgpr 16

; case: past what is declared, but within the granule
  v_mov_b32 v12, 0
  v_mov_b32 v13, 0  ; error: register-count "13 VGPRs that the source declares" "next_free_vgpr to at least 14."
  .amdhsa_next_free_vgpr 13

; case: an SGPR past what is declared, but within the granule
  s_mov_b32 s9, 0
  s_mov_b32 s10, 0  ; error: register-count "10 SGPRs that the source declares"
  .amdhsa_next_free_sgpr 10

; case: an AGPR past what is declared, but within the granule
; targets: unified_vgpr_file
  v_accvgpr_write_b32 a4, v0
  v_accvgpr_write_b32 a5, v0  ; error: register-count "5 AGPRs that the source declares" "at least 14."
  .amdhsa_next_free_vgpr 13
  .amdhsa_accum_offset 8

; case: past only the metadata's count, which the card does not go by
  v_mov_b32 v13, 0  ; warning: register-count "metadata declares" ".vgpr_count to at least 14."
  .amdhsa_next_free_vgpr 16
; metadata: .vgpr_count: 13

; case: an AGPR past the allocation
; targets: unified_vgpr_file
  v_accvgpr_write_b32 a7, v0
  v_accvgpr_write_b32 a8, v0  ; error: register-count "next_free_vgpr to at least 17."
  .amdhsa_next_free_vgpr 16
  .amdhsa_accum_offset 8

; case: an AGPR past the allocation of gfx908
; targets: gfx908
  v_accvgpr_write_b32 a15, v0
  v_accvgpr_write_b32 a16, v0  ; error: register-count "AGPRs"
  .amdhsa_next_free_vgpr 16

; case: a VGPR that is also an AGPR
; targets: unified_vgpr_file
  v_accvgpr_write_b32 a0, v0
  v_mov_b32 v8, 0  ; error: register-count "accum_offset to at least 12."
  .amdhsa_next_free_vgpr 16
  .amdhsa_accum_offset 8

; case: with no AGPRs in use, VGPRs go on past accum_offset
; targets: unified_vgpr_file
  v_mov_b32 v15, 0  ; warning: register-count "before the AGPRs" "accum_offset to at least 16."
  .amdhsa_next_free_vgpr 16
  .amdhsa_accum_offset 8

; case: matrix kernels keep their sums there
; targets: unified_vgpr_file
  v_mfma_f32_4x4x1f32 v[12:15], v0, v0, 0
  .amdhsa_next_free_vgpr 16
  .amdhsa_accum_offset 8

; case: an SGPR past the allocation, which from gfx10 is always all of them
  s_mov_b32 s40, 0  ; error: register-count "next_free_sgpr to at least 41."
  .amdhsa_next_free_sgpr 10

; case: an SGPR that is also VCC
; targets: !wave32
  s_mov_b32 vcc_lo, 0
  s_mov_b32 s13, 0
  s_mov_b32 s14, 0  ; error: register-count "the 14 SGPRs" ".amdhsa_reserve_"
  .amdhsa_next_free_sgpr 10

; case: a waiver leaves the next register past the allocation to be reported
  v_mov_b32 v16, 0  ; gcnkit-allow: register-count
  v_mov_b32 v17, 0  ; error: register-count
  .amdhsa_next_free_vgpr 16

; case: a constant index takes a move past the registers
; targets: relative_moves
  s_mov_b32 m0, 12
  v_movreld_b32 v3, v0
  v_movreld_b32 v4, v0  ; error: register-count "v16"
  .amdhsa_next_free_vgpr 16
