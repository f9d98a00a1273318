;;; Kernels
;;; A kernel is `.kernel`, its inputs (`.arg`, `.builtin`, `.private`), its registers and LDS, `.body`, its code, and
;;; `.end_kernel`. A file holds any number of kernels.

.set .Lgcnkit.outside, 0
.set .Lgcnkit.in_inputs, 1
.set .Lgcnkit.in_declarations, 2
.set .Lgcnkit.in_body, 3
.set .Lgcnkit.stage, .Lgcnkit.outside
.gcnkit_define_list .gcnkit_kernel_name

;; Opens the kernel `name`. With `denormals=0`, 32-bit float denormals are flushed to zero. With `lean=1`, the macros
;; leave [some pauses](#lean-kernels) to you.
;; Declares `kernarg` (an SGPR pair that points to the arguments), `group_id_x` (an SGPR) and `local_id_x` (a VGPR).
.macro .kernel name:req, denormals=1, lean=0
  .if .Lgcnkit.stage != .Lgcnkit.outside
    .error "the kernel before '\name' has no .end_kernel"
    .end
  .endif
  .ifdef \name
    .error "'\name' cannot name a kernel: it already names something else in this file"
    .end
  .endif
  .set .Lgcnkit.stage, .Lgcnkit.in_inputs
  .set .Lgcnkit.denormals, \denormals
  .gcnkit_set_lean \lean
  .set .Lgcnkit.group_dims, 1
  .set .Lgcnkit.local_dims, 1
  .irp counter, lds, dynamic_lds, uses_lds, private, fixed_x, fixed_y, fixed_z, manual_args
    .set .Lgcnkit.\counter, 0
  .endr
  .gcnkit_set_list .gcnkit_kernel_name, \name
  .gcnkit_reset_arguments
  .gcnkit_reset_registers
  .text
  .globl \name
  .protected \name
  .type \name, @function
  .p2align 8
\name:
  .set .Lgcnkit.file.\name, .Lgcnkit.file_id.none
  ; No macro runs at the end of a file, but the assembler names this label if nothing has defined it by then.
  .pushsection .gcnkit.discarded, "e"
  .long \name - ".L: the kernel '\name' has no .end_kernel"
  .popsection
.endm

;; Fixes the size of a workgroup; a launch with another size is refused. Without it, any size that the kernel's
;; registers leave room for is allowed.
;; Range: 1 to 1024 work-items in all.
.macro .group_size x:req, y=1, z=1
  .gcnkit_before_body .group_size
  .gcnkit_require "(\x) > 0 && (\y) > 0 && (\z) > 0 && (\x) * (\y) * (\z) <= 1024", "a workgroup has 1 to 1024 work-items"
  .set .Lgcnkit.fixed_x, \x
  .set .Lgcnkit.fixed_y, \y
  .set .Lgcnkit.fixed_z, \z
.endm

;; Reserves `bytes` of LDS, and sets `name` to their address. Use it with the `ds_` instructions: their GCN names, such
;; as `ds_read_b32`, assemble on every target.
.macro .lds name:req, bytes:req, align=16
  .gcnkit_before_body .lds
  .gcnkit_require ".Lgcnkit.dynamic_lds == 0", "'\name' follows .dynamic_lds, which must be the last LDS declared"
  .gcnkit_reserve lds, \name, \bytes, \align
  .gcnkit_require ".Lgcnkit.lds <= target_lds_bytes", "'\name' does not fit in this target's LDS"
  .set .Lgcnkit.uses_lds, 1
.endm

;; Sets `name` to the address of the LDS whose size the launch gives. It follows every `.lds`.
.macro .dynamic_lds name:req, align=16
  .lds \name, 0, \align
  .set .Lgcnkit.dynamic_lds, 1
.endm

;; Reserves `bytes` of private (scratch) memory in each work-item, and sets `name` to their address, for `private_load`
;; and `private_store`. It comes before the registers.
.macro .private name:req, bytes:req, align=4
  .gcnkit_among_inputs .private
  .gcnkit_reserve private, \name, \bytes, \align
  .gcnkit_align .Lgcnkit.private, 4
.endm

;; Starts the code. When the next line runs, every builtin and argument is in its register, but see `.manual_args`.
;; Clobbers: SCC; M0 on gfx803 if the kernel has LDS, where it must stay -1 for the `ds_` instructions.
.macro .body
  .if .Lgcnkit.stage == .Lgcnkit.outside || .Lgcnkit.stage == .Lgcnkit.in_body
    .error ".body comes once, after .kernel"
    .end
  .endif
  .gcnkit_place_inputs
  .set .Lgcnkit.stage, .Lgcnkit.in_body
  .if .Lgcnkit.dynamic_lds
    .gcnkit_mark_dynamic_lds
  .endif
  .gcnkit_end_clause
  .gcnkit_move_group_ids
  .gcnkit_load_arguments
  .gcnkit_unpack_ids
  .if .Lgcnkit.uses_lds && has_lds_needs_m0
    s_mov_b32 m0, -1
  .endif
  .if .Lgcnkit.private_buffer
    s_add_u32 s0, s0, s[.Lgcnkit.wave_offset]
    s_addc_u32 s1, s1, 0
  .endif
  .gcnkit_await_arguments
.endm

;; Ends the code with `s_endpgm`, and writes the kernel's descriptor and metadata. Its names go out of scope.
.macro .end_kernel
  .if .Lgcnkit.stage != .Lgcnkit.in_body
    .error ".end_kernel needs a .kernel and a .body before it"
    .end
  .endif
  .gcnkit_require ".Lgcnkit.depth == 1", "a .scope has no .end_scope"
  s_endpgm
  .gcnkit_kernel_name .gcnkit_describe_kernel
  .gcnkit_names .gcnkit_forget_names
  .gcnkit_set_lean 0
  .set .Lgcnkit.stage, .Lgcnkit.outside
.endm

.macro .gcnkit_before_body what
  .if .Lgcnkit.stage == .Lgcnkit.outside || .Lgcnkit.stage == .Lgcnkit.in_body
    .error "\what belongs between .kernel and .body"
    .end
  .endif
.endm

.macro .gcnkit_among_inputs what
  .if .Lgcnkit.stage != .Lgcnkit.in_inputs
    .error "\what belongs after .kernel, before any register is declared and before .body"
    .end
  .endif
.endm

.macro .gcnkit_reserve memory, name, bytes, align
  .if (\bytes) < 0 || (\align) < 1 || ((\align) & ((\align) - 1))
    .error "'\name' needs a size of 0 or more, and an alignment that is a power of two"
    .end
  .endif
  .gcnkit_align .Lgcnkit.\memory, \align
  .gcnkit_name \name, none, .Lgcnkit.\memory, \bytes
  .set .Lgcnkit.\memory, .Lgcnkit.\memory + (\bytes)
.endm

; Names the registers that the hardware sets up, then finds room for the arguments.
.macro .gcnkit_place_inputs
  .if .Lgcnkit.stage != .Lgcnkit.in_inputs
    .exitm
  .endif
  .set .Lgcnkit.stage, .Lgcnkit.in_declarations
  .set .Lgcnkit.private_buffer, 0
  .if .Lgcnkit.private && !has_architected_scratch
    .set .Lgcnkit.private_buffer, 1
    .set .Lgcnkit.s.top, 4
  .endif
  .gcnkit_declare s, 2, kernarg
  .gcnkit_close_arguments
  .set .Lgcnkit.user_sgprs, .Lgcnkit.s.top
  .if hazard_needs_16_sgprs  ; the group ids arrive just below s16, and stay there if the arguments fit under them
    .set .Lgcnkit.user_sgprs, 16 - .Lgcnkit.group_dims
    .set .Lgcnkit.s.used, 16
    .if 4 + .Lgcnkit.argument_dwords <= .Lgcnkit.user_sgprs && !.Lgcnkit.manual_args
      .set .Lgcnkit.s.gap, .Lgcnkit.s.top
      .set .Lgcnkit.s.top, .Lgcnkit.user_sgprs
      .set .Lgcnkit.s.gap_end, .Lgcnkit.s.top
    .endif
  .endif
  .gcnkit_place_ids s, group_id, .Lgcnkit.group_dims
  .gcnkit_place_ids v, local_id, .Lgcnkit.local_dims
  .set .Lgcnkit.wave_offset, .Lgcnkit.s.top
  .set .Lgcnkit.s.top, .Lgcnkit.s.top + .Lgcnkit.private_buffer
  .gcnkit_raise .Lgcnkit.s.used, .Lgcnkit.s.top
  .gcnkit_raise .Lgcnkit.v.used, .Lgcnkit.v.top
  .gcnkit_place_arguments
.endm

.macro .gcnkit_place_ids file, id, dims
  .set .Lgcnkit.axis, 0
  .irp axis, x, y, z
    .if .Lgcnkit.axis < \dims
      .gcnkit_name \id\()_\axis, \file, .Lgcnkit.\file\().top, 1
      .set .Lgcnkit.\file\().top, .Lgcnkit.\file\().top + 1
    .endif
    .set .Lgcnkit.axis, .Lgcnkit.axis + 1
  .endr
.endm

.macro .gcnkit_move_group_ids
  .if group_id_x != .Lgcnkit.user_sgprs
    .irp axis, 0, 1, 2
      .if \axis < .Lgcnkit.group_dims
        s_mov_b32 s[group_id_x+\axis], s[.Lgcnkit.user_sgprs+\axis]
      .endif
    .endr
  .endif
.endm

.macro .gcnkit_unpack_ids
  .if has_workgroup_ids_in_ttmp
    s_mov_b32 s[group_id_x], ttmp9
    .if .Lgcnkit.group_dims > 1
      s_and_b32 s[group_id_y], ttmp7, 0xffff
    .endif
    .if .Lgcnkit.group_dims > 2
      s_lshr_b32 s[group_id_z], ttmp7, 16
    .endif
  .endif
  .if has_packed_work_item_ids && .Lgcnkit.local_dims > 1
    .if .Lgcnkit.local_dims > 2
      v_bfe_u32 v[local_id_z], v0, 20, 10
    .endif
    v_bfe_u32 v[local_id_y], v0, 10, 10
    v_and_b32 v[local_id_x], 0x3ff, v0
  .endif
.endm
