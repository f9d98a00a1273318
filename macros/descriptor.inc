; What .end_kernel writes after the code: padding, the descriptor and the metadata.

.macro .gcnkit_describe_kernel list, name
  .gcnkit_describe \name
.endm

.macro .gcnkit_describe name
".L: the kernel '\name' has no .end_kernel":
  .size \name, . - \name
  .gcnkit_pad_code
  .gcnkit_require ".amdgcn.next_free_vgpr <= .Lgcnkit.v.used", "'\name' uses a VGPR past the last one that it declares"
  .gcnkit_require ".amdgcn.next_free_sgpr <= .Lgcnkit.s.used", "'\name' uses an SGPR past the last one that it declares"
  .gcnkit_count_registers
  .gcnkit_limit_group_size \name
  .gcnkit_write_descriptor \name
  .altmacro
  .gcnkit_gather_metadata \name, %(.Lgcnkit.kernarg_bytes), %(.Lgcnkit.kernarg_align), %(.Lgcnkit.lds), %(.Lgcnkit.private), %(wave_size), %(.Lgcnkit.sgprs), %(.Lgcnkit.vgprs), %(.Lgcnkit.a.used), %(.Lgcnkit.max_group), %(.Lgcnkit.fixed_x), %(.Lgcnkit.fixed_y), %(.Lgcnkit.fixed_z)
.endm

; Instruction prefetch reads past the last instruction, by as much as clang pads.
.macro .gcnkit_pad_code
  .if target_generation >= 10
    .p2alignl 7, 0xbf9f0000
    .fill 96, 4, 0xbf9f0000  ; s_code_end
  .elseif has_unified_vgpr_file
    .p2alignl 6, 0xbf800000
    .fill 256, 4, 0xbf800000  ; s_nop 0
  .endif
.endm

.macro .gcnkit_count_registers
  .set .Lgcnkit.vgprs, .Lgcnkit.v.used
  .set .Lgcnkit.accum_offset, .Lgcnkit.v.used
  .gcnkit_align .Lgcnkit.accum_offset, 4
  .if has_unified_vgpr_file && .Lgcnkit.a.used
    .set .Lgcnkit.vgprs, .Lgcnkit.accum_offset + .Lgcnkit.a.used
  .endif
  .gcnkit_raise .Lgcnkit.vgprs, .Lgcnkit.a.used
  ; VCC; XNACK_MASK, whatever the target id's xnack setting is; and FLAT_SCRATCH where the hardware puts it in SGPRs.
  .set .Lgcnkit.sgprs, .Lgcnkit.s.used + 2 + 2 * has_xnack * (1 + has_architected_scratch)
.endm

; All the waves of a group must fit in the register files of four SIMDs.
.macro .gcnkit_limit_group_size name
  .set .Lgcnkit.allocated, .Lgcnkit.vgprs
  .if has_wave32
    .gcnkit_align .Lgcnkit.allocated, 512 / wave_size
    .set .Lgcnkit.waves, 32768 / wave_size / .Lgcnkit.allocated
  .else
    .gcnkit_align .Lgcnkit.allocated, 4 << has_unified_vgpr_file
    .set .Lgcnkit.waves, (256 << has_unified_vgpr_file) / .Lgcnkit.allocated
  .endif
  .set .Lgcnkit.max_group, 4 * .Lgcnkit.waves * wave_size
  .if .Lgcnkit.fixed_x
    .set .Lgcnkit.wanted, .Lgcnkit.fixed_x * .Lgcnkit.fixed_y * .Lgcnkit.fixed_z
    .gcnkit_require ".Lgcnkit.wanted <= .Lgcnkit.max_group", "'\name' has too many VGPRs for its .group_size"
    .set .Lgcnkit.max_group, .Lgcnkit.wanted
  .elseif .Lgcnkit.max_group > 1024
    .set .Lgcnkit.max_group, 1024
  .endif
.endm

; No .if can stand inside .amdhsa_kernel, so the lines that only some targets take are passed in.
.macro .gcnkit_write_descriptor name
  .if has_architected_scratch
    .gcnkit_descriptor_by_family \name, ".amdhsa_enable_private_segment (.Lgcnkit.private > 0) & 1"
  .else
    .gcnkit_descriptor_by_family \name, ".amdhsa_system_sgpr_private_segment_wavefront_offset .Lgcnkit.private_buffer", ".amdhsa_user_sgpr_private_segment_buffer .Lgcnkit.private_buffer", ".amdhsa_reserve_flat_scratch 0"
  .endif
.endm

.macro .gcnkit_descriptor_by_family name, scratch, scratch_buffer, flat_scratch
  .if has_unified_vgpr_file
    .gcnkit_descriptor \name, "\scratch", "\scratch_buffer", "\flat_scratch", ".amdhsa_accum_offset .Lgcnkit.accum_offset"
  .elseif has_wave32
    .gcnkit_descriptor \name, "\scratch", "\scratch_buffer", "\flat_scratch", ".amdhsa_wavefront_size32 1 - mask_last"
  .else
    .gcnkit_descriptor \name, "\scratch", "\scratch_buffer", "\flat_scratch"
  .endif
.endm

.macro .gcnkit_descriptor name, scratch, scratch_buffer, flat_scratch, family
  .pushsection .rodata, "a", @progbits
  .p2align 6
  .amdhsa_kernel \name
    .amdhsa_group_segment_fixed_size .Lgcnkit.lds
    .amdhsa_private_segment_fixed_size .Lgcnkit.private
    .amdhsa_kernarg_size .Lgcnkit.kernarg_bytes
    .amdhsa_user_sgpr_count .Lgcnkit.user_sgprs
    .amdhsa_user_sgpr_kernarg_segment_ptr 1
    .amdhsa_system_sgpr_workgroup_id_x 1
    .amdhsa_system_sgpr_workgroup_id_y (.Lgcnkit.group_dims > 1) & 1
    .amdhsa_system_sgpr_workgroup_id_z (.Lgcnkit.group_dims > 2) & 1
    .amdhsa_system_vgpr_workitem_id .Lgcnkit.local_dims - 1
    .amdhsa_next_free_vgpr .Lgcnkit.vgprs
    .amdhsa_next_free_sgpr .Lgcnkit.s.used
    .amdhsa_float_denorm_mode_32 (.Lgcnkit.denormals != 0) & 3
    .amdhsa_float_denorm_mode_16_64 3
    \scratch
    \scratch_buffer
    \flat_scratch
    \family
  .end_amdhsa_kernel
  .popsection
.endm

; The list of arguments takes the rest of the kernel's entry, and is then written out whole.
.macro .gcnkit_gather_metadata the_name, the_bytes, the_align, the_lds, the_private, the_wave, the_sgprs, the_vgprs, the_agprs, the_max, the_x, the_y, the_z
  .noaltmacro
  .gcnkit_argument_yaml .gcnkit_set_list, "], .name: !str \the_name, .symbol: \the_name\().kd, .wavefront_size: \the_wave"
  .gcnkit_argument_yaml .gcnkit_set_list, ", .kernarg_segment_size: \the_bytes, .kernarg_segment_align: \the_align"
  .gcnkit_argument_yaml .gcnkit_set_list, ", .group_segment_fixed_size: \the_lds, .private_segment_fixed_size: \the_private"
  .gcnkit_argument_yaml .gcnkit_set_list, ", .sgpr_count: \the_sgprs, .vgpr_count: \the_vgprs, .max_flat_workgroup_size: \the_max"
  .if has_agprs
    .gcnkit_argument_yaml .gcnkit_set_list, ", .agpr_count: \the_agprs"
  .endif
  .if has_wave32
    .gcnkit_argument_yaml .gcnkit_set_list, ", .workgroup_processor_mode: 1"
  .endif
  .if \the_x
    .gcnkit_argument_yaml .gcnkit_set_list, ", .reqd_workgroup_size: [\the_x, \the_y, \the_z]"
  .endif
  .gcnkit_argument_yaml .gcnkit_write_metadata
.endm

; Each kernel gets a note of its own. ROCm merges them, as it does for a code object linked from several files.
.macro .gcnkit_write_metadata list, text
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels: [{.args: [\text}]
...
.end_amdgpu_metadata
.endm
