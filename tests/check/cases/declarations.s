; rules: register-count metadata disabled-id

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

; case: a descriptor with fewer bytes of arguments than the metadata
  s_nop 0  ; error: metadata "arguments as 8, and its metadata as 16"
  .amdhsa_kernarg_size 8
; metadata: .kernarg_segment_size: 16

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

; case: groups that are larger than a card has
  s_nop 0  ; error: metadata "groups of 2048"
; metadata: .max_flat_workgroup_size: 2048

; case: the largest
  s_nop 0
; metadata: .max_flat_workgroup_size: 1024
