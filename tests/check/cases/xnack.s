; rules: xnack-replay
; targets: xnack
; options: xnack+

; case: a scalar clause overwrites its address
  s_load_dword s4, s[0:1], 0  ; note: "an address here"
  s_load_dwordx2 s[0:1], s[2:3], 8  ; error: xnack-replay "s[0:1]"

; case: a load in a clause overwrites its own address
  s_load_dword s4, s[2:3], 0
  s_load_dword s0, s[0:1], 8  ; error: xnack-replay "s[0:1]"

; case: an instruction between breaks the clause
  s_load_dword s4, s[0:1], 0
  s_nop 0
  s_load_dword s0, s[0:1], 8

; case: a vector clause overwrites its address
  global_load_dword v0, v[0:1], off  ; error: xnack-replay "v[0:1]"
  global_load_dword v4, v[2:3], off

; case: a vector load by itself
  global_load_dwordx2 v[0:1], v[0:1], off
  s_load_dword s4, s[0:1], 0

; case: a wide scalar load by itself
  s_load_dwordx2 s[0:1], s[0:1], 8  ; error: xnack-replay "replays it"

; case: one dword by itself
  s_load_dword s0, s[0:1], 8

; case: compilers emit the wide one
; options: xnack+ compiled
  s_load_dwordx2 s[0:1], s[0:1], 8  ; warning: xnack-replay

; case: code that loads with XNACK on or off
; options:
  s_load_dword s4, s[0:1], 0
  s_load_dwordx2 s[0:1], s[0:1], 8  ; error: xnack-replay
  s_nop 0
  s_load_dwordx2 s[2:3], s[2:3], 8  ; warning: xnack-replay

; case: XNACK is off
; targets: all
; options: xnack-
  s_load_dword s4, s[0:1], 0
  s_load_dwordx2 s[0:1], s[0:1], 8

; case: the address is five instructions back, which is as far as LLVM looks
  s_load_dword s4, s[2:3], 0
  .irp result, 5, 6, 7, 8
  s_load_dword s\result, s[0:1], 0
  .endr
  s_load_dword s2, s[0:1], 0  ; error: xnack-replay "s_nop 0"

; case: it is further back
  s_load_dword s4, s[2:3], 0
  .irp result, 5, 6, 7, 8, 9
  s_load_dword s\result, s[0:1], 0
  .endr
  s_load_dword s2, s[0:1], 0  ; error: xnack-replay

; case: as it is in compilers' output
; options: xnack+ compiled
  s_load_dword s4, s[2:3], 0
  .irp result, 5, 6, 7, 8, 9
  s_load_dword s\result, s[0:1], 0
  .endr
  s_load_dword s2, s[0:1], 0  ; warning: xnack-replay

; case: a buffer load overwrites the offset of the one before
  buffer_load_dword v1, v0, s[4:7], 0 offen  ; note:
  buffer_load_dword v0, v2, s[4:7], 0 offen  ; error: xnack-replay "v0"
