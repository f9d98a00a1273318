; options: global-races groups=2 waves=1

; case: two workgroups store to one place
start
v_mov_b32 v5, s88
out v5 ; error: global-race "writes byte 4096 of" "workgroup (0, 0, 0) writes"

; case: not looked for without the option
; options: groups=2
start
v_mov_b32 v5, s88
out v5

; case: they store one value
start
out v0 ; warning: global-same-value

; case: they store neighbouring bytes
start
v_or_b32 v100, s88, v100
flat_store_byte v[100:101], v0

; case: one reads what another writes
start
s_cmp_eq_u32 s88, 0
s_cbranch_scc1 1f
out v0 ; error: global-race "reads"
s_endpgm
1: flat_load_dword v5, v[100:101] ; note: "reads it here"

; case: all read, and add atomically elsewhere
start
flat_load_dword v5, v[100:101]
v_or_b32 v100, 1024, v100
flat_atomic_add v[100:101], v5

; case: the last workgroup to count reads all
; targets: gfx803..gfx90a gfx1030 gfx1100
start
v_mov_b32 v4, s90
v_mov_b32 v5, s91
v_or_b32 v4, 2048, v4
s_lshl_b32 s20, s88, 10
v_or_b32 v100, s20, v100
out v0
lanes 1
v_mov_b32 v6, 1
flat_atomic_add v6, v[4:5], v6 glc
v_cmp_eq_u32 1, v6
s_cbranch_vccz 1f
v_mov_b32 v4, s90
flat_load_dword v6, v[4:5]
1:
