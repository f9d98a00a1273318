; rules: spare-nop
; options: pedantic
; targets: gfx803..gfx950

; case: nothing needs it
; targets: all
  v_mov_b32 v1, 0
  s_nop 3                             ; warning: spare-nop "fix: remove it."
  v_mov_b32 v2, v1

; case: it is not listed unless asked for
; options:
  s_nop 3

; case: longer than DPP needs
  v_mov_b32 v1, 0
  s_nop 4                             ; warning: spare-nop "5 wait states" "fix: s_nop 1."
  v_mov_b32 v2, v1 row_shr:1

; case: just enough, for an error and for a warning
  v_mov_b32 v1, 0
  s_nop 1
  v_mov_b32 v2, v1 row_shr:1
  s_nop 1
  v_add_f32 v3, v0, v2 row_shr:1

; case: either would do, but one must stay
  v_mov_b32 v1, 0
  s_nop 1
  s_nop 1                             ; warning: spare-nop "remove"
  v_mov_b32 v2, v1 row_shr:1

; case: two of a long run must stay
  v_mov_b32 v1, 0
  s_nop 0
  s_nop 0
  .rept 30
  s_nop 0                             ; warning: spare-nop "(30 times)"
  .endr
  v_mov_b32 v2, v1 row_shr:1

; case: only one path needs it
  v_mov_b32 v1, 0
  s_nop 0
  s_cbranch_scc1 1f
  s_endpgm
1:
  v_mov_b32 v2, v1 row_shr:1

; case: a fault further on is no reason for it
  s_nop 1                             ; warning: spare-nop "remove"
  v_mov_b32 v1, 0
  v_mov_b32 v2, v1 row_shr:1

; case: one of two callers needs it
; targets: gfx900..gfx950
  s_call_b64 s[20:21], 1f
  v_mov_b32 v1, 0
  s_call_b64 s[20:21], 1f
  s_endpgm
1:
  s_nop 0
  v_mov_b32 v2, v1 row_shr:1
  s_setpc_b64 s[20:21]

; case: it ends an XNACK clause
; targets: xnack
  s_load_dword s8, s[0:1], 0
  s_nop 0
  s_load_dword s0, s[4:5], 0

; case: it aligns a loop
  s_mov_b32 s8, 0
  .p2align 5
1:
  s_cbranch_scc1 1b

; case: it comes before the release of VGPRs
; targets: gfx1100 gfx1201
  s_nop 0
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)

; case: waits for SGPR writes
; targets: gfx1201
  s_mov_b32 s8, 0
  s_wait_alu 0xfffe                   ; warning: spare-nop "fix: remove it."
  v_mov_b32 v1, s8
  s_mov_b32 s8, 1
  s_wait_alu 0xf1fe                   ; warning: spare-nop "fix: s_wait_alu 0xfffe."
  s_add_u32 s8, s8, 1
  s_wait_alu 0xfffe
  v_mov_b32 v1, s8

; case: one copy that .rept makes needs the nop, so no copy is advised against
; targets: gfx803..gfx950
  .rept 2
  s_nop 1
  v_mov_b32_dpp v1, v1 row_shr:1
  .endr
