; rules: runs-off-end bad-instruction unknown-jump

; case: no s_endpgm
; options: no-end
  s_mov_b32 s4, 0
  v_mov_b32 v1, 0               ; error: runs-off-end "s_endpgm"

; case: one path has no s_endpgm
; options: no-end
  s_cmp_eq_u32 s2, 0
  s_cbranch_scc1 1f
  s_endpgm
1:
  v_mov_b32 v1, 0               ; error: runs-off-end

; case: the last instruction branches back
; options: no-end
  s_branch 2f
1:
  s_endpgm
2:
  s_branch 1b

; case: data in the path
  s_mov_b32 s4, 0               ; error: bad-instruction
  .long 0xffffffff

; case: data that is jumped over
  s_branch 1f
  .long 0xffffffff
1:

; case: a jump through a loaded pointer
  s_setpc_b64 s[0:1]            ; warning: unknown-jump

; case: a long branch is followed
  s_getpc_b64 s[4:5]
1:
  s_add_u32 s4, s4, 2f - 1b
  s_addc_u32 s5, s5, 0
  s_setpc_b64 s[4:5]
  s_endpgm
2:
  s_mov_b32 s4, 0               ; error: bad-instruction
  .long 0xffffffff

; case: a call is followed, and returns
  s_getpc_b64 s[4:5]
1:
  s_add_u32 s4, s4, 2f - 1b
  s_addc_u32 s5, s5, 0
  s_swappc_b64 s[30:31], s[4:5]
  s_mov_b32 s4, 0               ; error: bad-instruction
  .long 0xffffffff
2:
  s_setpc_b64 s[30:31]

; case: v_cmpx as older compilers encode it, with 0 in the destination that it does not use
; targets: gfx1030
  .long 0xd4f40000, 0x00020002

; case: a subroutine returns to the branch that called it, which a clear carry then passes
  s_getpc_b64 s[4:5]
1:
  s_nop 0
  s_cmp_eq_u32 s2, 0
2:
  s_cbranch_scc1 3f
  s_endpgm
  .long 0xffffffff              ; where a second call would return
3:
  s_add_u32 s4, s4, 2b - 1b
  s_addc_u32 s5, s5, 0
  s_setpc_b64 s[4:5]

; case: a compare after the add may send it round again
  s_getpc_b64 s[4:5]
1:
  s_nop 0
  s_cmp_eq_u32 s2, 0
2:
  s_cbranch_scc1 3f
  s_endpgm
  .long 0xffffffff
3:
  s_add_u32 s4, s4, 2b - 1b
  s_addc_u32 s5, s5, 0
  s_cmp_eq_u32 s2, 0
  s_setpc_b64 s[4:5]            ; error: bad-instruction

; case: an offset that is one of two constants
  s_mov_b32 s6, 0
  s_cmp_eq_u32 s2, 0
  s_cbranch_scc1 1f
  s_addk_i32 s6, 4
1:
  s_getpc_b64 s[4:5]
  s_add_u32 s4, s4, 16
  s_addc_u32 s5, s5, 0
  s_add_u32 s4, s4, s6
  s_setpc_b64 s[4:5]
  s_endpgm
  s_mov_b32 s4, 0               ; error: bad-instruction
  .long 0xffffffff
