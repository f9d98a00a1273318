; rules: wave-size

; case: wave sizes that differ
; targets: wave32
  s_nop 0  ; error: wave-size "waves of 32, and its metadata for 64"
; metadata: .wavefront_size: 64

; case: code for waves of 32 in waves of 64
; targets: wave32
; options: wave64
  s_and_saveexec_b32 s4, vcc_lo  ; error: wave-size "_b64 form"

; case: half of EXEC is masked, and the other never
; options: wave64
  s_and_b32 exec_lo, exec_lo, s0  ; error: wave-size

; case: EXEC is masked a half at a time
; options: wave64
  s_and_b32 exec_lo, exec_lo, s0
  s_and_b32 exec_hi, exec_hi, s1

; case: code for waves of 64 in waves of 32
; targets: wave32
  s_mov_b64 exec, -1
  s_mov_b64 s[4:5], exec
  s_and_saveexec_b64 s[4:5], s[0:1]  ; warning: wave-size

; case: a dual-issue pair in waves of 64
; targets: dual_issue
; options: wave64
  .long 0xca100100, 0x02020100  ; error: wave-size "only in waves of 32"

; case: only constants go to the low half
; options: wave64
  s_mov_b32 exec_lo, 1  ; error: wave-size "as for waves of 32"
  s_mov_b32 exec_lo, -1

; case: the low lanes are turned off and on again
; options: wave64
  s_mov_b32 exec_lo, 0
  s_mov_b32 exec_lo, -1

; case: no group reaches the high half
; options: wave64
  s_mov_b32 exec_lo, 1
; metadata: .max_flat_workgroup_size: 32

; case: a lane that waves of 32 lack
  v_readlane_b32 s4, v0, 31
  v_readlane_b32 s4, v0, 63  ; error: wave-size "past 31" on wave32

; case: it is assembled for waves of 64 too
; targets: wave32
; options: wave64
  s_and_saveexec_b64 s[4:5], s[0:1]  ; error: wave-size "as for waves of 64"
  .amdhsa_wavefront_size32 1
; metadata: .wavefront_size: 32
