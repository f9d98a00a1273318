; rules: wait
; targets: gfx803..gfx908 gfx1030 gfx1100

; case: the data of a GDS write is overwritten
  ds_write_b32 v0, v1 gds  ; note: "data here"
  ds_write_b32 v0, v2 gds
  v_mov_b32 v1, 0  ; error: wait "v1 is overwritten" "expcnt(1)"

; case: after the wait
  ds_write_b32 v0, v1 gds
  ds_write_b32 v0, v2 gds
  s_waitcnt expcnt(1)
  v_mov_b32 v1, 0
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v2, 0

; case: LDS reads its data in time
  ds_write_b32 v0, v1
  v_mov_b32 v1, 0
