; rules: hazard-matrix
; targets: gfx90a..gfx950

; case: a result of 2 passes is read at once
; targets: mfma
  v_mfma_f32_4x4x4f16 a[0:3], v[0:1], v[2:3], a[0:3]  ; note: "written here"
  v_accvgpr_read_b32 v4, a3  ; error: hazard-matrix on gfx908 "a3" "fix: s_nop 3." ; error: hazard-matrix on gfx90a..gfx950 "fix: s_nop 4."
  v_accvgpr_read_b32 v5, a2

; case: 16x16x16 takes 8 passes, and 4 from CDNA 3 on
; targets: mfma
  v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[0:3]
  v_accvgpr_read_b32 v4, a0  ; error: hazard-matrix on gfx908 "fix: s_nop 9." ; error: hazard-matrix on gfx90a "fix: s_nop 10." ; error: hazard-matrix on gfx942 "fix: s_nop 6." ; error: hazard-matrix on gfx950 "fix: s_nop 7."

; case: more than one s_nop can give
; targets: mfma
  v_mfma_f32_32x32x2f32 a[0:15], v0, v1, a[0:15]
  v_accvgpr_read_b32 v4, a0  ; error: hazard-matrix on !gfx90a "fix: s_nop 15 and s_nop 1." ; error: hazard-matrix on gfx90a "fix: s_nop 15 and s_nop 2."

; case: a chain on one accumulator, read after enough
; targets: mfma
  v_mfma_f32_32x32x2f32 a[0:15], v0, v1, a[0:15]
  v_mfma_f32_32x32x2f32 a[0:15], v2, v3, a[0:15]
  v_accvgpr_read_b32 v4, a16
  s_nop 15
  s_nop 1
  v_accvgpr_read_b32 v4, a0

; case: a path skips the wait
  v_mfma_f32_4x4x4f16 v[4:7], v[0:1], v[2:3], 0
  s_cbranch_scc1 1f
  s_nop 4
1:
  ds_swizzle_b32 v8, v4 offset:swizzle(SWAP,4)         ; error: hazard-matrix "has 1" "fix: s_nop 3."

; case: a result is stored, overwritten, and loaded over
  v_mfma_f32_4x4x4f16 a[0:3], v[0:1], v[2:3], 0
  global_store_dword v0, a1, s[4:5]                    ; error: hazard-matrix "fix: s_nop 4."
  v_mfma_f32_4x4x4f16 v[4:7], v[0:1], v[2:3], 0
  v_mov_b32 v4, 0                                      ; error: hazard-matrix "overwritten" "fix: s_nop 4."
  v_mfma_f32_4x4x4f16 v[8:11], v[0:1], v[2:3], 0
  ds_read_b32 v8, v0                                   ; warning: hazard-matrix "fix: s_nop 4."

; case: a fresh operand
; targets: mfma
  v_mov_b32 v1, 0
  v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]         ; error: hazard-matrix "v1" "fix: s_nop 1."
  v_cmpx_eq_u32 vcc, 0, v0
  v_mfma_f32_16x16x4f32 a[4:7], v0, v1, a[4:7]         ; error: hazard-matrix "exec" "fix: s_nop 3."

; case: an operand after enough, which is overwritten at once
; targets: mfma
  v_mov_b32 v1, 0
  s_nop 1
  v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]
  v_mov_b32 v1, 0

; case: a result as A
; targets: mfma
  v_mfma_f32_4x4x4f16 a[0:3], v[0:1], v[2:3], a[0:3]
  v_mfma_f32_4x4x4f16 a[4:7], a[0:1], v[2:3], a[4:7]   ; error: hazard-matrix on gfx908 "fix: s_nop 3." ; error: hazard-matrix on !gfx908 "fix: s_nop 4."

; case: part of a result as C
; targets: mfma
  v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[0:3]
  v_mfma_f32_16x16x16f16 a[2:5], v[0:1], v[2:3], a[2:5] ; error: hazard-matrix on gfx908 "a[2:3]" "fix: s_nop 1." ; error: hazard-matrix on gfx90a "fix: s_nop 7." ; error: hazard-matrix on gfx942 "fix: s_nop 4." ; error: hazard-matrix on gfx950 "fix: s_nop 5."

; case: a chain of 2 passes
; targets: mfma
  v_mfma_f32_4x4x4f16 a[0:3], v[0:1], v[2:3], a[0:3]
  v_mfma_f32_4x4x4f16 a[0:3], v[0:1], v[2:3], a[0:3]   ; error: hazard-matrix on gfx942 gfx950 "fix: s_nop 1."

; case: a chain whose passes change
; targets: mfma
  v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[0:3]
  v_mfma_f32_4x4x4f16 a[0:3], v[0:1], v[2:3], a[0:3]   ; error: hazard-matrix

; case: a chain whose opcode changes
; targets: gfx950
  v_mfma_f32_16x16x32_f16 a[0:3], v[0:3], v[4:7], a[0:3]
  v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], a[0:3] ; warning: hazard-matrix "another opcode"

; case: C is overwritten while it is being read
; targets: mfma
  v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[4:7] ; note: "read here"
  v_accvgpr_write_b32 a4, 0  ; error: hazard-matrix on gfx908 "fix: s_nop 4." ; error: hazard-matrix on gfx90a "fix: s_nop 6." ; error: hazard-matrix on gfx942 gfx950 "fix: s_nop 2."

; case: C is overwritten after enough
; targets: mfma
  v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[4:7]
  s_nop 6
  v_accvgpr_write_b32 a4, 0

; case: moves to and from the accumulators
; targets: mfma
  v_mov_b32 v1, 0
  v_accvgpr_write_b32 a0, v1                           ; error: hazard-matrix on gfx908 "fix: s_nop 1."
  v_accvgpr_read_b32 v2, a0                            ; error: hazard-matrix on gfx908 "fix: s_nop 2."
  global_store_dword v0, v2, s[4:5]                    ; error: hazard-matrix on gfx908 "fix: s_nop 1."
  v_accvgpr_write_b32 a4, 0
  v_mfma_f32_4x4x1f32 a[4:7], v0, v0, a[4:7]           ; error: hazard-matrix on gfx908 "fix: s_nop 0." ; error: hazard-matrix on !gfx908 "fix: s_nop 1."

; case: a move between a result and its store
; targets: gfx908
  v_mov_b32 v1, 0
  v_accvgpr_write_b32 a0, 0
  ds_write_b32 v0, v1                                  ; error: hazard-matrix "fix: s_nop 0."
  v_mov_b32 v1, 0
  ds_write_b32 v0, v1

; case: a wide LDS write of a fresh move
; targets: gfx908
  v_accvgpr_read_b32 v6, a1
  v_accvgpr_read_b32 v7, a0
  ds_write_b128 v0, v[4:7]                             ; warning: hazard-matrix "fix: s_nop 1."

; case: f64 results
  v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[2:3], v[4:5]
  v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[2:3], v[4:5]   ; error: hazard-matrix "fix: s_nop 3."
  global_store_dword v0, v4, s[4:5]                    ; error: hazard-matrix "fix: s_nop 8."
  v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], v[8:15]
  v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[2:3], v[8:15]
  v_mov_b32 v0, v8  ; error: hazard-matrix on !gfx950 "fix: s_nop 10." ; error: hazard-matrix on gfx950 "fix: s_nop 15 and s_nop 2."

; case: v_fma_f64 after an f64 MFMA, with no register in common
  v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[2:3], 0
  v_add_f64 v[10:11], v[12:13], v[12:13]
  v_fma_f64 v[10:11], v[12:13], v[12:13], v[12:13]     ; error: hazard-matrix "fix: s_nop 0."

; case: an f64 MFMA between a result and its store
  v_mov_b32 v9, 0
  v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[2:3], 0
  global_store_dword v0, v9, s[4:5]                    ; error: hazard-matrix on gfx90a "fix: s_nop 0."

; case: a sparse chain, and a result as its indices
; targets: gfx942 gfx950
  v_smfmac_f32_16x16x32_f16 v[8:11], v[0:1], v[4:7], v2
  v_smfmac_f32_16x16x32_f16 v[8:11], v[0:1], v[4:7], v2
  v_smfmac_f32_16x16x32_f16 v[12:15], v[0:1], v[4:7], v8 ; error: hazard-matrix on gfx942 "fix: s_nop 6." ; error: hazard-matrix on gfx950 "fix: s_nop 7."

; case: 8-bit formats take twice the passes of 4-bit ones
; targets: gfx950
  v_mfma_f32_16x16x128_f8f6f4 v[20:23], v[0:3], v[8:11], 0 cbsz:4 blgp:4
  v_mov_b32 v30, v20                                   ; error: hazard-matrix "fix: s_nop 7."
  v_mfma_f32_16x16x128_f8f6f4 v[20:23], v[0:7], v[8:11], 0 blgp:4
  v_mov_b32 v30, v20                                   ; error: hazard-matrix "fix: s_nop 11."

; case: a WMMA result as A, which s_nop does not mend
; targets: gfx1100
  v_wmma_f32_16x16x16_f16 v[16:23], v[0:7], v[8:15], v[16:23]
  s_nop 7
  v_wmma_f32_16x16x16_f16 v[24:31], v[16:23], v[8:15], v[24:31] ; error: hazard-matrix "fix: v_nop."

; case: a WMMA chain, and a result as A after v_nop
; targets: gfx1100
; options: wave64
  v_wmma_f32_16x16x16_f16 v[16:19], v[0:7], v[8:15], v[16:19]
  v_wmma_f32_16x16x16_f16 v[16:19], v[0:7], v[8:15], v[16:19]
  v_nop
  v_wmma_f32_16x16x16_f16 v[24:27], v[16:23], v[8:15], v[24:27]

; case: a WMMA result as sparse indices, and then as C
; targets: gfx1201
  v_wmma_f32_16x16x16_f16 v[16:23], v[0:3], v[8:11], v[16:23]
  v_swmmac_f32_16x16x32_f16 v[24:31], v[0:3], v[8:15], v16 ; error: hazard-matrix "fix: v_nop."
  v_swmmac_f32_16x16x32_f16 v[24:31], v[0:3], v[8:15], v4
