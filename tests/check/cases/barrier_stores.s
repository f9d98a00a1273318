; rules: barrier-store
; targets: gfx1030 gfx1100

; case: vmcnt no longer covers stores
  global_store_dword v0, v0, s[0:1]  ; note: "stored here"
  s_waitcnt vmcnt(0) lgkmcnt(0)
  s_barrier  ; warning: barrier-store "fix: s_waitcnt_vscnt null, 0."
  buffer_gl0_inv  ; note:

; case: the store has finished
  global_store_dword v0, v0, s[0:1]
  s_waitcnt_vscnt null, 0
  s_barrier
  buffer_gl0_inv

; case: a barrier for LDS alone
  global_store_dword v0, v0, s[0:1]
  s_barrier
  ds_read_b32 v1, v0

; case: no other wave sees scratch
  scratch_store_dword v0, v0, off
  s_barrier
  buffer_gl0_inv

; case: a store comes round a loop to gfx12's barrier
; targets: gfx1201
1:
  s_barrier_signal -1  ; warning: barrier-store "fix: s_wait_storecnt 0."
  s_barrier_wait -1
  global_inv scope:SCOPE_SE
  global_store_b32 v0, v0, s[0:1]
  s_wait_storecnt 1
  s_cbranch_scc1 1b
