; Puts arguments in SGPRs. One batch loads .Lgcnkit.argument_dwords dwords at .Lgcnkit.first_argument. It holds the
; arguments from .Lgcnkit.first_dword up to .Lgcnkit.end_dword, and perhaps padding.

;; Leaves the arguments, and the `group_size` and `group_count` builtins, to `load_args`: `.body` gives them no
;; registers. For a kernel that is short of SGPRs, or has more arguments than fit in them.
.macro .manual_args
  .gcnkit_among_inputs .manual_args
  .set .Lgcnkit.manual_args, 1
.endm

;; Loads the arguments from `first` to `last`, or `first` alone, into the SGPRs `s_dst`, and runs the macro `wait`. Their
;; names then stand for those registers, and the names of arguments that were there go out of scope. The builtins follow
;; the last argument: `group_count` and then `group_size`, for each axis in turn.
;; Clobbers: the rest of `s_dst`, where a wider load saves an instruction; SCC for a value under 4 bytes.
;; Range: kernels with `.manual_args`. `s_dst` is a declared name, long enough for the arguments and their padding.
.macro load_args s_dst:req, first:req, last, wait=wait_scalar
  .ifb \last
    load_args \s_dst, \first, \first, \wait
    .exitm
  .endif
  .gcnkit_require ".Lgcnkit.manual_args", "load_args needs .manual_args among the kernel's inputs"
  .irp name, \first, \last
    .ifndef ".Lgcnkit.offset.\name"
      .error "'\name' is not an argument"
      .end
    .endif
  .endr
  .set .Lgcnkit.first_dword, .Lgcnkit.offset.\first / 4
  .set .Lgcnkit.argument_dwords, (.Lgcnkit.offset.\last + .Lgcnkit.bytes.\last + 3) / 4 - .Lgcnkit.first_dword
  .gcnkit_check s, 1, \s_dst
  .if .Lgcnkit.argument_dwords < 1 || .Lgcnkit.argument_dwords > .Lgcnkit.count.\s_dst
    .error "the arguments from '\first' to '\last' are not in that order, or do not fit in '\s_dst'"
    .end
  .endif
  .set .Lgcnkit.end_dword, .Lgcnkit.first_dword + .Lgcnkit.argument_dwords
  .set .Lgcnkit.padded, .Lgcnkit.end_dword
  .gcnkit_align .Lgcnkit.padded, 4  ; the kernarg segment is aligned to 16 bytes, so this much can be read
  .set .Lgcnkit.padded, .Lgcnkit.padded - .Lgcnkit.first_dword
  .if .Lgcnkit.padded <= .Lgcnkit.count.\s_dst && (.Lgcnkit.padded & (.Lgcnkit.padded - 1)) == 0
    .set .Lgcnkit.argument_dwords, .Lgcnkit.padded
  .endif
  .set .Lgcnkit.first_argument, \s_dst
  .gcnkit_arguments .gcnkit_number_arguments
  .gcnkit_load_arguments
  .gcnkit_await_arguments \wait
.endm

.macro .gcnkit_place_arguments
  .set .Lgcnkit.first_argument, 0
  .if .Lgcnkit.argument_dwords
    .gcnkit_take_registers s, .Lgcnkit.argument_dwords, "the arguments"
    .set .Lgcnkit.first_argument, .Lgcnkit.found
    .if .Lgcnkit.s.top == .Lgcnkit.found + .Lgcnkit.argument_dwords  ; the padding is free once it has arrived
      .set .Lgcnkit.s.top, .Lgcnkit.found + .Lgcnkit.end_dword
    .endif
  .endif
  .if .Lgcnkit.kernarg_bytes
    .gcnkit_arguments .gcnkit_place_small_arguments
    .gcnkit_arguments .gcnkit_number_arguments
  .endif
.endm

; An argument that may share its dword gets a register of its own.
.macro .gcnkit_place_small_arguments list, names
  .irp name, \names
    .gcnkit_forget \name
    .if .Lgcnkit.shares_dword.\name
      .gcnkit_take_registers s, 1, "'\name'"
      .set .Lgcnkit.own_register.\name, .Lgcnkit.found
    .endif
  .endr
.endm

; Sets .Lgcnkit.home to the SGPR that the batch loads the argument's first dword into, or to -1.
.macro .gcnkit_find_in_batch name
  .set .Lgcnkit.home, -1
  .if .Lgcnkit.offset.\name / 4 >= .Lgcnkit.first_dword && .Lgcnkit.offset.\name / 4 < .Lgcnkit.end_dword
    .set .Lgcnkit.home, .Lgcnkit.first_argument + .Lgcnkit.offset.\name / 4 - .Lgcnkit.first_dword
  .endif
.endm

.macro .gcnkit_number_arguments list, names
  .irp name, \names
    .gcnkit_find_in_batch \name
    .if .Lgcnkit.home >= 0
      .set .Lgcnkit.file.\name, .Lgcnkit.file_id.s
      .set \name, .Lgcnkit.home
      .if .Lgcnkit.shares_dword.\name
        .set \name, .Lgcnkit.own_register.\name
      .endif
    .elseif \name < .Lgcnkit.first_argument + .Lgcnkit.argument_dwords && .Lgcnkit.first_argument < \name + .Lgcnkit.count.\name
      .gcnkit_forget \name
    .endif
  .endr
.endm

.macro .gcnkit_load_arguments
  .set .Lgcnkit.loaded, 0
  .gcnkit_load_dwords s_load_dwordx16, 16
  .gcnkit_load_dwords s_load_dwordx8, 8
  .gcnkit_load_dwords s_load_dwordx4, 4
  .gcnkit_load_dwords s_load_dwordx2, 2
  .gcnkit_load_dwords s_load_dword, 1
.endm

.macro .gcnkit_load_dwords load, count
  .rept (.Lgcnkit.argument_dwords - .Lgcnkit.loaded) / \count
    .set .Lgcnkit.first, .Lgcnkit.first_argument + .Lgcnkit.loaded
    \load s[.Lgcnkit.first:.Lgcnkit.first+\count-1], s[kernarg:kernarg+1], 4 * (.Lgcnkit.first_dword + .Lgcnkit.loaded)
    .set .Lgcnkit.loaded, .Lgcnkit.loaded + \count
  .endr
.endm

.macro .gcnkit_await_arguments wait=wait_scalar
  .if .Lgcnkit.argument_dwords
    \wait
    .gcnkit_arguments .gcnkit_extend_arguments
  .endif
.endm

.macro .gcnkit_extend_arguments list, names
  .irp name, \names
    .gcnkit_find_in_batch \name
    .if .Lgcnkit.bytes.\name < 4 && .Lgcnkit.home >= 0
      .set .Lgcnkit.field, (.Lgcnkit.bytes.\name * 8 << 16) + .Lgcnkit.offset.\name % 4 * 8
      .if .Lgcnkit.signed.\name
        s_bfe_i32 s[\name], s[.Lgcnkit.home], .Lgcnkit.field
      .elseif .Lgcnkit.offset.\name % 4 == 0
        s_and_b32 s[\name], s[.Lgcnkit.home], (1 << (8 * .Lgcnkit.bytes.\name)) - 1
      .else
        s_bfe_u32 s[\name], s[.Lgcnkit.home], .Lgcnkit.field
      .endif
      .if .Lgcnkit.manual_args  ; a vector instruction may have read the register by now
        .gcnkit_scalar_wrote \name
      .endif
    .endif
  .endr
.endm
