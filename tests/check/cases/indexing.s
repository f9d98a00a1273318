; rules: wait hazard-dpp

; case: a constant index reaches a register that is being loaded
; targets: relative_moves
  s_mov_b32 m0, 2
  flat_load_dword v6, v[0:1]
  v_movrels_b32 v8, v3
  v_movrels_b32 v8, v4  ; error: wait "v6 is read"

; case: it leads away from one
; targets: relative_moves
  s_mov_b32 m0, 2
  flat_load_dword v4, v[0:1]
  v_movreld_b32 v4, v0

; case: an index that is not known leaves the named register
; targets: relative_moves
  s_mov_b32 m0, s0
  flat_load_dword v4, v[0:1]
  v_movrels_b32 v8, v4  ; error: wait "v4 is read"

; case: scalar registers
  s_mov_b32 m0, 1
  s_load_dword s9, s[0:1], 0
  s_movreld_b32 s8, s0  ; error: wait "s9 is overwritten"

; case: the indexing mode moves only the operands that it names, and only while it is on
; targets: gpr_index_mode
  s_mov_b32 s4, 3
  flat_load_dword v7, v[0:1]
  s_set_gpr_idx_on s4, gpr_idx(SRC1)
  v_add_f32 v4, v4, v1
  s_set_gpr_idx_off
  v_add_f32 v1, v1, v4
  s_set_gpr_idx_on s4, gpr_idx(SRC1)
  v_add_f32 v1, v1, v4  ; error: wait "v7 is read"

; case: an indexed result is permuted at once
; targets: gpr_index_mode
  s_set_gpr_idx_on 3, gpr_idx(DST)
  v_mov_b32 v4, v0
  s_set_gpr_idx_off
  v_mov_b32_dpp v1, v7 row_shr:1  ; error: hazard-dpp "v7"
