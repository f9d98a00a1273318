; rules: spare-wait
; options: pedantic
; targets: !gfx1201

; case: nothing is in flight
  s_waitcnt vmcnt(0)  ; warning: spare-wait "fix: remove it."

; case: it is not listed unless asked for
; options:
  s_waitcnt vmcnt(0)

; case: only the first load is used
  buffer_load_dword v1, off, s[4:7], 0
  buffer_load_dword v2, off, s[4:7], 0
  s_waitcnt vmcnt(0)  ; warning: spare-wait "fix: s_waitcnt vmcnt(1)."
  v_mov_b32 v3, v1

; case: a wait for more than is used before the next one
  buffer_load_dword v1, off, s[4:7], 0
  buffer_load_dword v2, off, s[4:7], 0
  s_waitcnt vmcnt(0)
  v_mov_b32 v3, v1
  s_waitcnt vmcnt(0)  ; warning: spare-wait "remove"
  v_mov_b32 v3, v2

; case: each wait is just enough
  buffer_load_dword v1, off, s[4:7], 0
  buffer_load_dword v2, off, s[4:7], 0
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v1
  s_waitcnt vmcnt(0)
  v_mov_b32 v3, v2

; case: one of two counters is idle
  ds_read_b32 v1, v0
  s_waitcnt vmcnt(0) lgkmcnt(0)  ; warning: spare-wait "fix: s_waitcnt lgkmcnt(0)."
  v_mov_b32 v3, v1

; case: a wait for LDS before a barrier
  ds_write_b32 v0, v0
  s_waitcnt lgkmcnt(0)
  s_barrier

; case: a wait between two stores may order them
; targets: !store_counter
  buffer_store_dword v0, off, s[4:7], 0
  s_waitcnt vmcnt(0)
  buffer_store_dword v0, off, s[4:7], 4

; case: a wait for a direct load before LDS is read
; targets: direct_to_lds
  buffer_load_dword off, s[4:7], 0 lds
  s_waitcnt vmcnt(0)
  ds_read_b32 v1, v0

; case: only a later pass of a loop needs it
1:
  s_waitcnt vmcnt(0)
  v_mov_b32 v3, v1
  buffer_load_dword v1, off, s[4:7], 0
  s_cbranch_scc1 1b

; case: gfx12's counters
; targets: gfx1201
  global_load_b32 v1, v0, s[4:5]
  s_wait_loadcnt_dscnt 0  ; warning: spare-wait "fix: s_wait_loadcnt 0."
  s_wait_kmcnt 0          ; warning: spare-wait "remove"
  v_mov_b32 v3, v1

; case: one copy that .rept makes needs the wait, so no copy is advised against
  .rept 2
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v1, s4
  s_load_dword s4, s[0:1], 0
  .endr
