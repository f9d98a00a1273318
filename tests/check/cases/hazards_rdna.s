; rules: hazard-sgpr-reuse hazard-exec-forwarding hazard-vgpr-release
; targets: wave32

; case: an SGPR of a pair that the vector unit has read is written and read
  v_mov_b32 v1, s9                    ; note: on gfx1201 "its aligned pair"
  s_mov_b32 s8, 1                     ; note: on gfx1201 "written here"
  s_nop 7
  s_mov_b32 s12, s8                   ; error: hazard-sgpr-reuse on gfx1201 "s8" "fix: s_wait_alu 0xfffe."
  s_mov_b32 s13, s8

; case: it is waited for, or is of another pair, or is read only afterwards
  v_mov_b32 v1, s9
  s_mov_b32 s8, 1
  s_waitcnt_depctr 0xfffe
  s_mov_b32 s10, s8
  v_mov_b32 v1, s10

; case: the vector unit writes it
  v_cndmask_b32 v1, v2, v3, vcc_lo
  v_mov_b32 v1, s8
  v_cmp_eq_u32 vcc_lo, 0, v0
  v_cndmask_b32 v1, v2, v3, vcc_lo    ; error: hazard-sgpr-reuse on gfx1201 "fix: s_wait_alu 0xfffd."
  v_readfirstlane_b32 s8, v0
  s_waitcnt_depctr 0xfffe
  v_mov_b32 v1, s8                    ; error: hazard-sgpr-reuse on gfx1201 "fix: s_wait_alu 0xf1ff."

; case: one wait for two counters
; targets: gfx1201
  v_add_f32 v1, s8, s10
  s_mov_b32 s8, 1
  v_readfirstlane_b32 s10, v0
  v_add_f32 v1, s8, s10               ; error: hazard-sgpr-reuse "fix: s_wait_alu 0xf1fe."

; case: a scalar read of the vector unit's write, and a scalar load, wait by themselves
  v_mov_b32 v1, s8
  v_readfirstlane_b32 s8, v0
  s_mov_b32 s12, s8
  v_mov_b32 v1, s8
  s_mov_b32 s8, 0
  s_load_dword s14, s[0:1], 0
  v_mov_b32 v1, s8

; case: LLVM counts on a scalar read only if it is exposed, and takes every ttmp for s0
; targets: gfx1201
  v_mov_b32 v1, s8
  v_readfirstlane_b32 s8, v0
  s_mov_b32 s12, ttmp9
  v_mov_b32 v1, s8                    ; warning: hazard-sgpr-reuse
  v_mov_b32 v1, s0
  v_readfirstlane_b32 s8, v0
  s_mov_b32 s12, ttmp9
  v_mov_b32 v1, s8

; case: the same the other way round
; targets: gfx1201
  v_add_f32 v1, s8, ttmp9
  v_readfirstlane_b32 s8, v0
  s_mov_b32 s12, s1
  v_mov_b32 v1, s8

; case: only the loop's last pass exposes it
1:
  s_add_u32 s8, s8, 1
  v_mov_b32 v1, s8                    ; error: hazard-sgpr-reuse on gfx1201
  s_cbranch_scc1 1b

; case: the read is on a path that does not lead to the write
  s_cbranch_scc1 1f
  v_mov_b32 v1, s8
  s_endpgm
1:
  s_mov_b32 s8, 1
  s_mov_b32 s12, s8

; case: four ds_nop clear the record of reads, and three do not
; targets: gfx1201
  v_mov_b32 v1, s8
  .rept 3
  ds_nop
  .endr
  s_mov_b32 s8, 1
  s_mov_b32 s12, s8                   ; error: hazard-sgpr-reuse
  .rept 4
  ds_nop
  .endr
  s_mov_b32 s8, 1
  s_mov_b32 s12, s8

; case: a lane mask is written again in wave64
; options: wave64
  v_cndmask_b32 v1, v2, v3, s[8:9]    ; note: on gfx1100 "lane mask"
  s_mov_b64 s[8:9], 0
  s_mov_b32 s12, s9  ; error: hazard-sgpr-reuse on gfx1100 "fix: s_waitcnt_depctr 0xfffe." ; error: hazard-sgpr-reuse on gfx1201
  v_cndmask_b32 v1, v2, v3, vcc
  v_cmp_eq_u32 vcc, 0, v0
  v_cndmask_b32 v1, v2, v3, vcc  ; error: hazard-sgpr-reuse on gfx1100 "fix: s_waitcnt_depctr 0xfffd." ; error: hazard-sgpr-reuse on gfx1201

; case: another SGPR is read in between
; targets: gfx1100
; options: wave64
  v_cndmask_b32 v1, v2, v3, s[8:9]
  v_mov_b32 v1, s20
  s_mov_b64 s[8:9], 0
  s_mov_b32 s12, s9                   ; warning: hazard-sgpr-reuse "fix: s_waitcnt_depctr 0xfffe."

; case: it was not a mask, or is waited for, or is the same instruction's carry
; targets: gfx1100
; options: wave64
  v_mov_b32 v1, s8
  s_mov_b32 s8, 0
  v_cndmask_b32 v1, v2, v3, s[8:9]
  s_mov_b64 s[8:9], 0
  s_waitcnt_depctr 0xfffe
  s_mov_b32 s12, s9
  v_add_co_ci_u32 v1, vcc, v2, v3, vcc
  v_add_co_ci_u32 v4, vcc, v5, v6, vcc

; case: sources from either side of a change of EXEC
; options: wave64
  v_mov_b32 v1, 0                     ; note: on gfx1100 "one is written"
  s_mov_b64 exec, -1                  ; note: on gfx1100 "EXEC changes"
  v_mov_b32 v2, 0                     ; note: on gfx1100 "the other"
  v_add_f32 v3, v1, v2                ; error: hazard-exec-forwarding on gfx1100 "fix: s_waitcnt_depctr 0x0fff."

; case: the same in wave32
  v_mov_b32 v1, 0
  s_mov_b32 exec_lo, -1
  v_mov_b32 v2, 0
  v_add_f32 v3, v1, v2

; case: as far apart as still matters
; options: wave64
  v_mov_b32 v1, 0
  v_mov_b32 v9, 0
  s_mov_b64 exec, -1
  v_mov_b32 v9, 0
  v_mov_b32 v2, 0
  .rept 4
  v_mov_b32 v9, 0
  .endr
  v_add_f32 v3, v1, v2                ; error: hazard-exec-forwarding on gfx1100

; case: one further, in either gap, or with a wait
; options: wave64
  v_mov_b32 v1, 0
  s_mov_b64 exec, -1
  .rept 3
  v_mov_b32 v9, 0
  .endr
  v_mov_b32 v2, 0
  v_add_f32 v3, v1, v2
  s_mov_b64 exec, -1
  v_mov_b32 v4, 0
  .rept 5
  v_mov_b32 v9, 0
  .endr
  v_add_f32 v5, v3, v4
  s_mov_b64 exec, -1
  v_mov_b32 v6, 0
  s_waitcnt_depctr 0xfff
  v_add_f32 v7, v5, v6

; case: VGPRs are released
; targets: gfx1100 gfx1201
  s_mov_b32 s8, 0
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS) ; warning: hazard-vgpr-release "fix: s_nop 0."

; case: they are released after s_nop
; targets: gfx1100 gfx1201
  s_nop 0
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
