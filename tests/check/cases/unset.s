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
  scratch_store_dword v0, v9, off  ; error: unset "flat_scratch_lo" on gfx1030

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

; case: the high half of a mask
; targets: global_instructions
; options: wave64
  s_mov_b32 vcc_lo, 1
  v_cndmask_b32 v1, 0, v0, vcc  ; note: "vcc_hi is read here"
  global_store_dword v0, v1, s[0:1]  ; error: unset "comes from vcc_hi" "set all of vcc"

; case: the high half of a mask goes into EXEC
; targets: global_instructions
; options: wave64
  s_mov_b32 vcc_lo, 1
  s_and_saveexec_b64 s[4:5], vcc
  global_store_dword v0, v0, s[0:1]  ; error: unset "chooses the lanes" "vcc_hi"

; case: it does not matter once those lanes are off
; targets: global_instructions
; options: wave64
  s_mov_b32 exec_hi, 0
  s_mov_b32 vcc_lo, 1
  v_cndmask_b32 v1, 0, v0, vcc
  global_store_dword v0, v1, s[0:1]

; case: both halves of a comparison's mask are tested
  v_cmp_eq_u32_e32 0, v0
  s_cmp_lg_u64 vcc, 0
  s_cbranch_scc1 1f  ; error: unset "vcc_hi" "vcc_lo alone" on wave32
1:

; case: scratch before flat_scratch is set
; targets: gfx1030
  s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s0
  scratch_store_dword v0, v0, off  ; error: unset "flat_scratch_hi" "flat_scratch_init"

; case: and after
; targets: gfx1030
  s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), s0
  s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), s1
  scratch_store_dword v0, v0, off

; case: the kernel runs on into a subroutine, whose way back nothing has set
  s_cmp_eq_u32 s0, 0
  s_cbranch_scc1 1f
  s_endpgm
1:
  s_setpc_b64 s[30:31]  ; error: unset "jump's target"

; case: a fault before a jump that is not followed
  s_load_dword s4, s[8:9], 0  ; error: unset "s8"
  s_setpc_b64 s[0:1]

; case: a select between set values, by a mask that is not
; targets: global_instructions
; options: wave64
  v_cndmask_b32 v1, v0, v0, s[8:9]
  global_store_dword v0, v1, s[0:1]  ; error: unset "comes from s8"

; case: the high half of an index is shifted into an address
  v_lshlrev_b64 v[2:3], 2, v[0:1]  ; note: "v1 is read here"
  flat_load_dword v4, v[2:3]  ; error: unset "v3 is an address" "comes from v1"

; case: a long shift drops that half
  v_lshlrev_b64 v[2:3], 32, v[0:1]
  flat_load_dword v4, v[2:3]

; case: an unset high addend spoils only the high result
; targets: global_instructions
; options: wave64
  v_mad_u64_u32 v[2:3], vcc, v0, v0, v[0:1]
  global_store_dword v0, v2, s[0:1]
  global_store_dword v0, v3, s[0:1]  ; error: unset "comes from v1"

; case: half of a double
; targets: global_instructions
  v_add_f64 v[2:3], v[0:1], 1.0
  global_store_dword v0, v2, s[0:1]  ; error: unset "comes from v1"

; case: one sum of a matrix instruction is not cleared
; targets: unified_vgpr_file
  v_mfma_f32_4x4x1f32 v[4:7], v0, v0, v[0:3]
  global_store_dword v0, v4, s[0:1]
  global_store_dword v0, v5, s[0:1]  ; error: unset "comes from v1"

; case: packed arithmetic needs all of a register, and packing only its half
; targets: global_instructions
  v_pack_b32_f16 v2, v0, v1
  global_store_short v0, v2, s[0:1]
  v_pk_add_f16 v2, v0, v1
  global_store_dword v0, v2, s[0:1]  ; error: unset "comes from v1"

; case: EXEC is restored from a mask that was never saved
; targets: global_instructions
; options: wave64
  s_or_b64 exec, exec, s[8:9]
  global_store_dword v0, v0, s[0:1]  ; error: unset "comes from s8"

; case: gfx12's workgroup id on a target that has none there
; targets: gfx900..gfx90a
  s_load_dword s4, s[0:1], ttmp9  ; error: unset "ttmp9" "follow the user SGPRs"
