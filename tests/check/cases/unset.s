; rules: unset

; case: stored
  buffer_store_dword v5, off, s[0:3], s2  ; error: unset "v5 is stored, but nothing has set it"
  .amdhsa_user_sgpr_dispatch_ptr 1
  .amdhsa_user_sgpr_queue_ptr 1

; case: an address
  flat_load_dword v2, v[0:1]  ; error: unset "v1 is an address" "workitem_id 1" on !packed_work_item_ids ; error: unset "packed in v0" on packed_work_item_ids

; case: an id that the descriptor enables
; targets: !packed_work_item_ids
  flat_load_dword v2, v[0:1]
  .amdhsa_system_vgpr_workitem_id 1

; case: a workgroup id that it does not enable
; targets: !gfx1201
  s_lshl_b32 s4, s3, 2  ; note: "s3 is read here"
  s_load_dword s5, s[0:1], s4  ; error: unset "comes from s3" "enable it in the descriptor"

; case: a workgroup id that it enables, which gfx12 has elsewhere
  s_lshl_b32 s4, s3, 2
  s_load_dword s5, s[0:1], s4  ; error: unset "ttmp9" on gfx1201
  .amdhsa_system_sgpr_workgroup_id_y 1

; case: gfx12's ids
; targets: gfx1201
  s_load_b32 s5, s[0:1], ttmp9
  s_load_b32 s6, s[0:1], ttmp7  ; error: unset "workgroup_id_y 1"

; case: gfx12's id on an earlier RDNA
; targets: gfx1030 gfx1100
  s_load_dword s5, s[0:1], ttmp9  ; error: unset "follow the user SGPRs"

; case: the argument pointer is not enabled
  s_load_dword s5, s[0:1], 0  ; error: unset "is an address"
  .amdhsa_user_sgpr_kernarg_segment_ptr 0

; case: half of a buffer resource
  s_mov_b64 s[4:5], s[0:1]
  s_mov_b32 s6, -1
  buffer_load_dword v1, off, s[4:7], s6  ; error: unset "s7 is in a buffer resource"

; case: a branch on SCC
  s_cbranch_scc1 1f  ; error: unset "scc decides a branch"
1:

; case: a branch on a comparison
  s_cmp_eq_u32 s9, 0  ; note:
  s_cbranch_scc1 1f  ; error: unset "comes from s9"
1:

; case: a carry that nothing set
; targets: gfx900..gfx950
  v_mov_b32 v2, s0
  v_addc_co_u32 v3, vcc, 0, v0, vcc
  flat_load_dword v1, v[2:3]  ; error: unset "comes from vcc_lo"

; case: a sum that never starts
; targets: global_instructions
  s_cmp_eq_u32 s0, 0
1:
  v_add_f32 v1, v1, v0
  s_cbranch_scc1 1b
  global_store_dword v0, v1, s[0:1]  ; error: unset "comes from v1"

; case: one path sets it
; targets: global_instructions
  s_cmp_eq_u32 s0, 0
  s_cbranch_scc1 1f
  v_mov_b32 v1, 0
1:
  global_store_dword v0, v1, s[0:1]

; case: it is only moved, and put in LDS
  s_mov_b32 m0, -1
  v_mov_b32 v2, v1
  ds_write_b32 v0, v2

; case: it is spilled to scratch
; targets: gfx1030..gfx1201 gfx942 gfx950
  scratch_store_dword v0, v9, off

; case: it is spilled through the scratch resource
; targets: !architected_scratch
  buffer_store_dword v9, off, s[0:3], 0
  .amdhsa_user_sgpr_private_segment_buffer 1

; case: a lane is written into an unset register
  v_writelane_b32 v9, s0, 0
  v_readlane_b32 s4, v9, 0
  s_load_dword s5, s[0:1], s4

; case: the high half of an addend is unset
; targets: gfx900..gfx950
  v_mad_u64_u32 v[2:3], vcc, v0, 4, v[0:1]
  global_load_dword v4, v2, s[0:1]

; case: a mask that a loop builds up
; targets: gfx803..gfx950
1:
  v_cmp_eq_u32 vcc, 0, v0
  s_andn2_b64 s[4:5], s[4:5], exec
  s_or_b64 s[4:5], s[4:5], vcc
  s_cbranch_scc1 1b

; case: an indexed write may set it
; targets: relative_moves
  s_mov_b32 m0, s0
  v_movreld_b32 v2, v0
  flat_load_dword v1, v[4:5]

; case: an unknown callee may set it
  s_swappc_b64 s[30:31], s[0:1]
  flat_load_dword v1, v[4:5]

; case: what a widened load finds past the arguments
  s_load_dwordx4 s[4:7], s[0:1], 0  ; note: "s7 is loaded here"
  s_waitcnt 0
  s_load_dword s8, s[4:5], s6
  s_load_dword s9, s[4:5], s7  ; error: unset "past the end of the arguments"
  .amdhsa_kernarg_size 12

; case: a waiver leaves the next use to be reported
  s_load_dword s5, s[0:1], s9  ; gcnkit-allow: unset
  s_load_dword s6, s[0:1], s9  ; error: unset
  s_load_dword s7, s[0:1], s9
