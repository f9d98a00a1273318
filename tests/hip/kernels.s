; Kernels for the tests of the runtime and the command. They build for every target, with waves of 64.

.macro begin name
  .text
  .globl \name
  .p2align 8
  .type \name, @function
\name:
.endm

.macro describe name, extra:vararg
  .rodata
  .p2align 6
  .amdhsa_kernel \name
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_next_free_vgpr 8
    .amdhsa_next_free_sgpr 8
    \extra
  .end_amdhsa_kernel
.endm

.macro finish name
  s_endpgm
  .if .amdgcn.gfx_generation_number == 9 && (.amdgcn.gfx_generation_minor > 0 || .amdgcn.gfx_generation_stepping == 10)
    describe \name, .amdhsa_accum_offset 8
  .else
    describe \name
  .endif
.endm

; out[i] = i ^ value, for up to 64 work-items. `out` is a multiple of 256.
begin mark
  s_load_dword s4, s[0:1], 0
  s_load_dwordx2 s[2:3], s[0:1], 8
  s_waitcnt 0
  v_lshlrev_b32 v2, 2, v0
  v_or_b32 v2, s2, v2
  v_mov_b32 v3, s3
  v_xor_b32 v1, s4, v0
  flat_store_dword v[2:3], v1
finish mark

begin unlisted
finish unlisted

begin endless
.Lagain:
  s_branch .Lagain
finish endless

begin spin
  s_mov_b32 s2, 100000
.Lcount:
  s_sub_u32 s2, s2, 1
  s_cbranch_scc0 .Lcount
finish spin

begin unmodelled
.ifdef WITH_IMAGE
  image_get_resinfo v1, v0, s[0:7] dmask:1  ; gcnkit-allow: unset
.endif
finish unmodelled

.data
.globl table
.p2align 8
.type table, @object
.size table, 256
table: .fill 64, 4, 7

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - {.name: mark, .symbol: mark.kd, .kernarg_segment_size: 16, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
     .sgpr_count: 8, .vgpr_count: 8, .max_flat_workgroup_size: 64,
     .args: [{.name: value, .offset: 0, .size: 4, .value_kind: by_value},
             {.name: out, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}]}
  - {.name: unlisted, .symbol: unlisted.kd, .kernarg_segment_size: 16, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
     .sgpr_count: 8, .vgpr_count: 8, .max_flat_workgroup_size: 64}
  - {.name: endless, .symbol: endless.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
     .sgpr_count: 8, .vgpr_count: 8, .max_flat_workgroup_size: 64}
  - {.name: unmodelled, .symbol: unmodelled.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
     .sgpr_count: 8, .vgpr_count: 8, .max_flat_workgroup_size: 64}
  - {.name: spin, .symbol: spin.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
     .sgpr_count: 8, .vgpr_count: 8, .max_flat_workgroup_size: 64}
.end_amdgpu_metadata
