; rules: lds-size lds-m0 scratch-size argument-size argument-store scalar-alignment metadata

; case: a descriptor that leaves the argument size out
  s_load_dword s4, s[0:1], 4
  .amdhsa_kernarg_size 0
; metadata: .kernarg_segment_size: 8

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

; case: no LDS is declared
  s_mov_b32 m0, -1
  ds_read_u8 v2, v0  ; error: lds-size "--dynamic-lds"
  .amdhsa_group_segment_fixed_size 0

; case: clang tells of dynamic LDS only where there are hidden arguments
; options: compiled
  s_mov_b32 m0, -1
  ds_read_u8 v2, v0 offset:4096

; case: an address made by a shift to the right and a multiply
  s_mov_b32 m0, -1
  s_movk_i32 s4, 4092
  v_lshrrev_b32 v1, 4, v0
  v_mad_u32_u24 v1, v1, 16, s4
  ds_write_b32 v1, v0
  ds_write_b32 v1, v0 offset:4  ; error: lds-size "at least 4100 bytes"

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
; metadata: .uses_dynamic_stack: true

; case: only the descriptor tells of it
  s_nop 0  ; error: metadata "dynamic stack"
  .amdhsa_uses_dynamic_stack 1

; case: the size leaves out an argument that is listed
  s_load_dwordx2 s[4:5], s[0:1], 0  ; error: metadata "lists 20 bytes" "size is 16"
  s_load_dword s6, s[0:1], 16  ; error: argument-size "declares 16"
  .amdhsa_kernarg_size 16
; metadata: .args: [{.offset: 16, .size: 4, .value_kind: by_value}]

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

; case: the last work-item of the required group size is past the end of LDS
  s_mov_b32 m0, -1
  v_and_b32 v1, 0x3ff, v0
  v_lshlrev_b32 v1, 4, v1
  ds_write_b32 v1, v0 offset:12
  ds_write_b32 v1, v0 offset:16  ; error: lds-size "at least 4100 bytes"
  ds_read_b32 v2, v1 offset:16  ; error: lds-size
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

; case: a store into the arguments
  v_mov_b32 v2, s0
  v_mov_b32 v3, s1
  flat_load_dword v4, v[2:3]
  flat_store_dword v[2:3], v0  ; error: argument-store "byte 0"

; case: the arguments' pointer is taken for the first argument
; targets: global_instructions
  v_lshlrev_b32 v1, 2, v0
  global_store_dword v1, v0, s[0:1] offset:8  ; error: argument-store "byte 8"
  s_load_dwordx2 s[0:1], s[0:1], 0
  global_store_dword v1, v0, s[0:1] offset:8

; case: a scalar offset that counts dwords
  s_load_dwordx2 s[4:5], s[0:1], 4
  s_load_dword s6, s[0:1], 2  ; error: scalar-alignment "offset 2 is not a multiple of 4"

; case: such an offset from a pointer that is not known
  s_load_dwordx2 s[4:5], s[0:1], 0
  s_load_dword s6, s[4:5], 8
  s_load_dword s7, s[4:5], 6  ; warning: scalar-alignment

; case: narrow scalar loads need only their own alignment
; targets: gfx1201
  s_load_u8 s4, s[0:1], 3
  s_load_u16 s5, s[0:1], 2
  s_load_u16 s6, s[0:1], 3  ; error: scalar-alignment "multiple of 2"

; case: no LDS is declared, and the address is not known
  s_mov_b32 m0, -1
  v_xor_b32 v1, s2, v0
  ds_write_b32 v1, v0  ; error: lds-size "at least 4 bytes" "declares 0"
  .amdhsa_group_segment_fixed_size 0

; case: an address made by fields, lane counts and ors
; targets: !gfx803
  v_mbcnt_lo_u32_b32 v1, -1, 0
  v_bfe_u32 v2, v0, 6, 4
  v_lshl_or_b32 v1, v2, 6, v1
  v_add_lshl_u32 v1, v1, 1, 2
  ds_write_b32 v1, v0 offset:4088
  ds_write_b32 v1, v0 offset:4092  ; error: lds-size

; case: an address outlasts a masked region, unless it was set there
; options: wave64
  s_mov_b32 m0, -1
  v_mov_b32 v1, 4096
  s_and_saveexec_b64 s[4:5], s[0:1]
  v_mov_b32 v2, 4096
  s_or_b64 exec, exec, s[4:5]
  ds_write_b32 v2, v0
  ds_write_b32 v1, v0  ; error: lds-size

; case: m0 gives the address
; targets: !gfx803
  s_mov_b32 m0, 4092
  ds_write_addtid_b32 v0
  ds_write_addtid_b32 v0 offset:4  ; error: lds-size "4100 bytes"

; case: a load straight to LDS
; targets: direct_to_lds
  s_mov_b32 m0, 2048
  buffer_load_dword v0, s[4:7], 0 offen lds
  s_mov_b32 m0, 4096
  buffer_load_dword v0, s[4:7], 0 offen lds  ; error: lds-size "4100 bytes"

; case: before the arguments
; targets: !gfx803
  s_add_u32 s4, s0, 8
  s_addc_u32 s5, s1, 0
  s_load_dword s6, s[4:5], -8
  s_load_dword s7, s[4:5], -12  ; error: argument-size "bytes -4 to -1"

; case: a 64-bit add to the pointer
; targets: gfx1201
  s_add_nc_u64 s[4:5], s[0:1], 60
  s_load_b32 s6, s[4:5], 0
  s_load_b32 s7, s[4:5], 4  ; error: argument-size

; case: arguments are preloaded from past their end
; targets: kernarg_preload
  s_nop 0  ; error: argument-size "up to byte 67"
  .fill 64, 4, 0xbf800000
  .amdhsa_user_sgpr_kernarg_preload_length 2
  .amdhsa_user_sgpr_kernarg_preload_offset 15
  .amdhsa_kernarg_size 0
; metadata: .kernarg_segment_size: 64

; case: or up to it
; targets: kernarg_preload
  .fill 64, 4, 0xbf800000
  .amdhsa_user_sgpr_kernarg_preload_length 2
  .amdhsa_user_sgpr_kernarg_preload_offset 14
