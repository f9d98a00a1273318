; rules: register-count metadata wave-size lds-size lds-m0 scratch-size argument-size disabled-id

; case: a VGPR past the allocation
  v_mov_b32 v15, 0
  v_mov_b32 v16, 0  ; error: register-count "v16 is past the 16 VGPRs" "next_free_vgpr to at least 21."
  v_mov_b32 v20, 0
  .amdhsa_next_free_vgpr 16

; case: the last VGPR
  v_mov_b32 v15, 0
  .amdhsa_next_free_vgpr 16

; case: the end of a tuple
  s_mov_b32 m0, -1
  ds_read_b128 v[14:17], v0  ; error: register-count "v[14:17]"
  .amdhsa_next_free_vgpr 16

; case: past what is declared, but within the granule
  v_mov_b32 v13, 0  ; warning: register-count "metadata declares"
  .amdhsa_next_free_vgpr 16
; metadata: .vgpr_count: 13

; case: an AGPR past the allocation
; targets: unified_vgpr_file
  v_accvgpr_write_b32 a7, v0
  v_accvgpr_write_b32 a8, v0  ; error: register-count "next_free_vgpr to at least 17."
  .amdhsa_next_free_vgpr 16
  .amdhsa_accum_offset 8

; case: an AGPR past the allocation of gfx908
; targets: gfx908
  v_accvgpr_write_b32 a15, v0
  v_accvgpr_write_b32 a16, v0  ; error: register-count "AGPRs"
  .amdhsa_next_free_vgpr 16

; case: a VGPR that is also an AGPR
; targets: unified_vgpr_file
  v_accvgpr_write_b32 a0, v0
  v_mov_b32 v8, 0  ; error: register-count "accum_offset to at least 9."
  .amdhsa_next_free_vgpr 16
  .amdhsa_accum_offset 8

; case: with no AGPRs in use, VGPRs go on past accum_offset
; targets: unified_vgpr_file
  v_mov_b32 v15, 0
  .amdhsa_next_free_vgpr 16
  .amdhsa_accum_offset 8

; case: an SGPR past the allocation, which from gfx10 is always all of them
  s_mov_b32 s40, 0  ; error: register-count "next_free_sgpr to at least 41." on !wave32 ; warning: register-count on wave32
  .amdhsa_next_free_sgpr 10

; case: an SGPR that is also VCC
; targets: !wave32
  s_mov_b32 vcc_lo, 0
  s_mov_b32 s13, 0
  s_mov_b32 s14, 0  ; error: register-count "the 14 SGPRs" ".amdhsa_reserve_"
  .amdhsa_next_free_sgpr 10

; case: the metadata declares more registers than the descriptor allocates
  s_nop 0  ; warning: metadata "allocates 16 VGPRs, and its metadata declares 17" ; warning: metadata "16 SGPRs" on !wave32
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 10
; metadata: .vgpr_count: 17
; metadata: .sgpr_count: 17

; case: the metadata counts AGPRs among the VGPRs
; targets: unified_vgpr_file
  s_nop 0
  .amdhsa_next_free_vgpr 360
  .amdhsa_accum_offset 104

; case: a required group that is larger than the largest
  s_nop 0  ; error: metadata "groups of 128 work-items, and allows at most 64"
; metadata: .reqd_workgroup_size: [64, 2, 1]
; metadata: .max_flat_workgroup_size: 64

; case: a required group that is the largest
  s_nop 0
; metadata: .reqd_workgroup_size: [64, 2, 1]
; metadata: .max_flat_workgroup_size: 128

; case: LDS sizes that differ
  s_nop 0  ; error: metadata "LDS size as 4096, and its metadata as 1024"
; metadata: .group_segment_fixed_size: 1024

; case: scratch and argument sizes that differ
  s_nop 0  ; error: metadata "scratch size" ; error: metadata "arguments as 64"
; metadata: .private_segment_fixed_size: 16
; metadata: .kernarg_segment_size: 8

; case: a descriptor that leaves the argument size out
  s_load_dword s4, s[0:1], 4
  .amdhsa_kernarg_size 0
; metadata: .kernarg_segment_size: 8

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

; case: past the end of LDS
  s_mov_b32 m0, -1
  v_lshlrev_b32 v1, 2, v0
  ds_write_b32 v1, v0 offset:4092
  ds_write_b64 v1, v[2:3] offset:4092  ; error: lds-size "at least 4100 bytes" "declares 4096"

; case: the second of two addresses
  s_mov_b32 m0, -1
  v_mov_b32 v1, 256
  ds_read2st64_b32 v[2:3], v1 offset1:14
  ds_read2st64_b32 v[4:5], v1 offset1:15  ; error: lds-size

; case: an address that may be negative
  s_mov_b32 m0, -1
  v_xor_b32 v1, -1, v0
  ds_read_u8 v2, v1 offset:4096

; case: no LDS is declared, so it may be dynamic
  s_mov_b32 m0, -1
  ds_read_u8 v2, v0  ; warning: lds-size "--dynamic-lds"
  .amdhsa_group_segment_fixed_size 0

; case: the metadata tells of dynamic LDS
  s_mov_b32 m0, -1
  ds_read_u8 v2, v0 offset:4096
; metadata: .args: [{.offset: 0, .size: 4, .value_kind: hidden_dynamic_lds_size}]

; case: LDS with no m0
  ds_read_u8 v2, v0  ; error: lds-m0 "s_mov_b32 m0, -1" on lds_needs_m0

; case: a permute needs no m0
  ds_bpermute_b32 v2, v0, v0

; case: an m0 that shuts the access out
  s_mov_b32 m0, 0
  ds_read_u8 v2, v0  ; error: lds-m0 "0 bytes" on lds_needs_m0

; case: past the end of scratch
; targets: architected_scratch
  v_mov_b32 v1, 8
  scratch_store_dword v1, v0, off offset:4
  scratch_store_dword v1, v0, off offset:8  ; error: scratch-size "at least 20 bytes"
  .amdhsa_private_segment_fixed_size 16
  .amdhsa_enable_private_segment 1

; case: a dynamic stack has no known end
; targets: architected_scratch
  v_mov_b32 v1, 64
  scratch_store_dword v1, v0, off
  .amdhsa_enable_private_segment 1
  .amdhsa_uses_dynamic_stack 1

; case: scratch that is not enabled
; targets: architected_scratch
  scratch_store_dword v0, v0, off  ; error: scratch-size "enable_private_segment"
  .amdhsa_private_segment_fixed_size 16

; case: past the end of scratch through its resource
; targets: !architected_scratch
  buffer_store_dword v0, off, s[0:3], 0 offset:12
  buffer_store_dword v0, off, s[0:3], 0 offset:16  ; error: scratch-size
  .amdhsa_user_sgpr_private_segment_buffer 1
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_private_segment_fixed_size 16

; case: past the arguments
  s_load_dword s4, s[0:1], 20
  s_load_dword s5, s[0:1], 24  ; error: argument-size "bytes 24 to 27" "declares 24"
  .amdhsa_kernarg_size 24

; case: a load may be widened to a multiple of 16 bytes, and no further
  s_load_dwordx4 s[4:7], s[0:1], 16
  s_load_dwordx8 s[8:15], s[0:1], 16  ; error: argument-size
  .amdhsa_kernarg_size 24

; case: through a copy of the pointer, with an offset in a register
  s_add_u32 s4, s0, 32
  s_addc_u32 s5, s1, 0
  s_movk_i32 s6, 32
  s_load_dword s7, s[4:5], 28
  s_load_dword s8, s[4:5], s6  ; error: argument-size "bytes 64 to 67"

; case: the pointer's registers are used for another
  s_mov_b32 s1, s9
  s_load_dword s4, s[0:1], 128

; case: a vector load of the arguments
; targets: global_instructions
  v_mov_b32 v1, 60
  global_load_dword v2, v1, s[0:1]
  global_load_dwordx2 v[4:5], v1, s[0:1]  ; error: argument-size

; case: a descriptor with fewer bytes of arguments than the metadata
  s_nop 0  ; error: metadata "arguments as 8, and its metadata as 16"
  .amdhsa_kernarg_size 8
; metadata: .kernarg_segment_size: 16

; case: a waiver leaves the next register past the allocation to be reported
  v_mov_b32 v16, 0  ; gcnkit-allow: register-count
  v_mov_b32 v17, 0  ; error: register-count
  .amdhsa_next_free_vgpr 16

; case: a dual-issue pair in waves of 64
; targets: dual_issue
; options: wave64
  .long 0xca100100, 0x02020100  ; error: wave-size "only in waves of 32"

; case: the last work-item of the required group size is past the end of LDS
  s_mov_b32 m0, -1
  v_and_b32 v1, 0x3ff, v0
  v_lshlrev_b32 v1, 4, v1
  ds_write_b32 v1, v0 offset:12
  ds_write_b32 v1, v0 offset:16  ; error: lds-size "at least 4100 bytes"
  ds_read_b32 v2, v1 offset:16  ; warning: lds-size
; metadata: .reqd_workgroup_size: [256, 1, 1]

; case: that work-item may be masked off
; options: wave64
  s_mov_b32 m0, -1
  v_lshlrev_b32 v1, 5, v0
  v_cmp_gt_u32 vcc, 128, v0
  s_and_saveexec_b64 s[4:5], vcc
  ds_write_b32 v1, v0
; metadata: .reqd_workgroup_size: [256, 1, 1]

; case: its wave may branch past the access
  s_mov_b32 m0, -1
  v_lshlrev_b32 v1, 5, v0
  v_readfirstlane_b32 s4, v0
  s_cmp_ge_u32 s4, 128
  s_cbranch_scc1 1f
  ds_write_b32 v1, v0
1:
; metadata: .reqd_workgroup_size: [256, 1, 1]

; case: a packed work-item id that is not enabled
; targets: packed_work_item_ids
  v_mov_b32 v3, v0
  v_bfe_u32 v1, v3, 10, 10  ; error: disabled-id "work-item id in y" "workitem_id 1."

; case: y is enabled, and z is not
; targets: packed_work_item_ids
  v_bfe_u32 v1, v0, 10, 10
  v_lshrrev_b32 v2, 20, v0  ; error: disabled-id "in z" "workitem_id 2."
  .amdhsa_system_vgpr_workitem_id 1

; case: a packed id that can only be 0, and the same bits of another value
; targets: packed_work_item_ids
  v_bfe_u32 v1, v0, 10, 10
  v_lshlrev_b32 v2, 16, v0
  v_bfe_u32 v2, v2, 20, 10
; metadata: .reqd_workgroup_size: [64, 1, 2]

; case: gfx12 packs the workgroup ids in y and z
; targets: workgroup_ids_in_ttmp
  s_and_b32 s4, ttmp7, 0xffff
  s_lshr_b32 s5, ttmp7, 16  ; error: disabled-id "workgroup_id_z 1"
  .amdhsa_system_sgpr_workgroup_id_y 1

; case: and z is enabled
; targets: workgroup_ids_in_ttmp
  s_lshr_b32 s5, ttmp7, 16
  .amdhsa_system_sgpr_workgroup_id_z 1
