;;; Registers
;;; A name is a register's number: write `v[x]`, `s[p:p+1]`, `a[acc+3]`. Registers can be declared before or after
;;; `.body`, and are aligned as the target needs. Using a register past the last one declared stops assembly,
;;; at its line with `gcnkit build` and at `.end_kernel` with clang alone.

.set .Lgcnkit.file_id.s, 1
.set .Lgcnkit.file_id.v, 2
.set .Lgcnkit.file_id.a, 3
.set .Lgcnkit.file_id.none, -1
.set .Lgcnkit.s.limit, target_sgprs
.set .Lgcnkit.v.limit, 256
.set .Lgcnkit.a.limit, 256
.gcnkit_define_list .gcnkit_names

; What a scope saves. Each value is a stack of 9-bit fields in one symbol, which sets how deep scopes nest.
.macro .gcnkit_each_saved then
  .irp state, s.top, s.gap, s.gap_end, v.top, v.gap, v.gap_end, a.top, a.gap, a.gap_end
    \then .Lgcnkit.\state, .Lgcnkit.stack.\state
  .endr
.endm

.macro .gcnkit_empty value, stack
  .set \stack, 0
.endm
.gcnkit_each_saved .gcnkit_empty

.macro .gcnkit_push value, stack
  .set \stack, \stack * 512 + \value
.endm

.macro .gcnkit_pop value, stack
  .set \value, \stack % 512
  .set \stack, \stack / 512
.endm

;; Declares one SGPR for each name.
.macro .sgpr names:vararg
  .gcnkit_declare s, 1, \names
.endm

;; Declares `count` consecutive SGPRs for each name.
.macro .sgprs count:req, names:vararg
  .gcnkit_declare s, \count, \names
.endm

;; Declares a lane mask for each name: one SGPR in wave32, a pair in wave64. As an operand it is `s[m:m+mask_last]`.
.macro .mask names:vararg
  .gcnkit_declare s, wave_size / 32, \names
  .irp name, \names
    .set .Lgcnkit.is_mask.\name, 1
  .endr
.endm

;; Declares one VGPR for each name.
.macro .vgpr names:vararg
  .gcnkit_declare v, 1, \names
.endm

;; Declares `count` consecutive VGPRs for each name.
.macro .vgprs count:req, names:vararg
  .gcnkit_declare v, \count, \names
.endm

;; Declares `count` consecutive AGPRs for each name.
;; Range: targets with `has_agprs`.
.macro .agprs count:req, names:vararg
  .gcnkit_require has_agprs, "this target has no AGPRs; test has_agprs first"
  .gcnkit_declare a, \count, \names
.endm

;; Opens a scope. Registers declared in it are free again, and their names unusable, after `.end_scope`.
;; Range: 6 deep.
.macro .scope
  .if .Lgcnkit.stage != .Lgcnkit.in_body || .Lgcnkit.depth > 6
    .error ".scope belongs after .body, and nests at most 6 deep"
    .end
  .endif
  .set .Lgcnkit.depth, .Lgcnkit.depth + 1
  .gcnkit_each_saved .gcnkit_push
.endm

;; Closes the innermost scope. No load into its registers may still be in flight.
.macro .end_scope
  .if .Lgcnkit.stage != .Lgcnkit.in_body || .Lgcnkit.depth < 2
    .error ".end_scope has no .scope"
    .end
  .endif
  .gcnkit_names .gcnkit_forget_names
  .set .Lgcnkit.depth, .Lgcnkit.depth - 1
  .gcnkit_each_saved .gcnkit_pop
.endm

;; Frees registers whose values are finished with, such as `kernarg` or an argument. The names go out of scope, and the
;; next declarations and temporaries that fit take their place. Give neighbours in order, to make one run of them.
;; Range: after `.body`, with no load into them in flight. Only the last run that was freed is kept.
.macro .free names:vararg
  .gcnkit_require ".Lgcnkit.stage == .Lgcnkit.in_body", ".free belongs after .body"
  .irp name, \names
    .set .Lgcnkit.freed, 0
    .ifdef ".Lgcnkit.file.\name"
      .set .Lgcnkit.freed, .Lgcnkit.file.\name
    .endif
    .gcnkit_require ".Lgcnkit.freed > 0", "'\name' is not the name of a register in scope"
    .gcnkit_free_in s, \name
    .gcnkit_free_in v, \name
    .gcnkit_free_in a, \name
  .endr
.endm

.macro .gcnkit_free_in file, name
  .if .Lgcnkit.freed == .Lgcnkit.file_id.\file
    .if .Lgcnkit.\file\().gap_end != \name
      .set .Lgcnkit.\file\().gap, \name
    .endif
    .set .Lgcnkit.\file\().gap_end, \name + .Lgcnkit.count.\name
    .gcnkit_forget \name
  .endif
.endm

; The free registers of a file are those from `top` up, and one gap below it, left by alignment or by .free.
.macro .gcnkit_reset_registers
  .irp state, used, top, gap, gap_end
    .set .Lgcnkit.s.\state, 0
    .set .Lgcnkit.v.\state, 0
    .set .Lgcnkit.a.\state, 0
  .endr
  .set .Lgcnkit.depth, 1
  .set .amdgcn.next_free_sgpr, 0
  .set .amdgcn.next_free_vgpr, 0
  .gcnkit_set_list .gcnkit_names
.endm

.macro .gcnkit_declare file, count, names:vararg
  .if .Lgcnkit.stage == .Lgcnkit.outside
    .error "registers are declared between .kernel and .end_kernel"
    .end
  .endif
  .set .Lgcnkit.count, \count
  .ifndef .Lgcnkit.count
    .error "the number of registers comes first, as in `.\file\()gprs 4, \count`"
    .end
  .endif
  .ifb \names
    .error "a name is missing; write `.\file\()gpr NAME` or `.\file\()gprs COUNT, NAME`"
    .end
  .endif
  .gcnkit_require "(\count) > 0", "a name needs at least one register"
  .gcnkit_place_inputs
  .irp name, \names
    .gcnkit_take_registers \file, \count, "'\name'"
    .gcnkit_name \name, \file, .Lgcnkit.found, \count
  .endr
.endm

; Sets .Lgcnkit.found to the first of `count` free registers, and counts them as used by the kernel.
.macro .gcnkit_find_registers file, count, what="this macro's temporaries"
  .set .Lgcnkit.alignment, 1
  .if .Lgcnkit.file_id.\file == .Lgcnkit.file_id.s && (\count) > 2
    .set .Lgcnkit.alignment, 4
  .elseif (.Lgcnkit.file_id.\file == .Lgcnkit.file_id.s || has_unified_vgpr_file) && (\count) > 1
    .set .Lgcnkit.alignment, 2
  .endif
  .set .Lgcnkit.found, .Lgcnkit.\file\().gap
  .gcnkit_align .Lgcnkit.found, .Lgcnkit.alignment
  .if .Lgcnkit.found + (\count) > .Lgcnkit.\file\().gap_end
    .set .Lgcnkit.found, .Lgcnkit.\file\().top
    .gcnkit_align .Lgcnkit.found, .Lgcnkit.alignment
  .endif
  .if .Lgcnkit.found + (\count) > .Lgcnkit.\file\().limit
    .error "out of \file\()gprs: there is no room for \what"
    .end
  .endif
  .gcnkit_raise .Lgcnkit.\file\().used, .Lgcnkit.found + (\count)
.endm

.macro .gcnkit_take_registers file, count, what
  .gcnkit_find_registers \file, \count, "\what"
  .if .Lgcnkit.found < .Lgcnkit.\file\().top
    .if .Lgcnkit.found - .Lgcnkit.\file\().gap > .Lgcnkit.\file\().gap_end - .Lgcnkit.found - (\count)
      .set .Lgcnkit.\file\().gap_end, .Lgcnkit.found
    .else
      .set .Lgcnkit.\file\().gap, .Lgcnkit.found + (\count)
    .endif
    .exitm
  .endif
  .if .Lgcnkit.found - .Lgcnkit.\file\().top > .Lgcnkit.\file\().gap_end - .Lgcnkit.\file\().gap
    .set .Lgcnkit.\file\().gap, .Lgcnkit.\file\().top
    .set .Lgcnkit.\file\().gap_end, .Lgcnkit.found
  .endif
  .set .Lgcnkit.\file\().top, .Lgcnkit.found + (\count)
.endm

; .Lgcnkit.file.NAME is the name's register file while it is in scope, and 0 afterwards.
.macro .gcnkit_name name, file, value, count
  .ifdef .Lgcnkit.file.\name
    .if .Lgcnkit.file.\name
      .error "'\name' is already declared"
      .end
    .endif
  .else
    .ifdef \name
      .error "'\name' already names a constant or a label"
      .end
    .endif
  .endif
  .set \name, \value
  .set .Lgcnkit.file.\name, .Lgcnkit.file_id.\file
  .set .Lgcnkit.count.\name, \count
  .set .Lgcnkit.is_mask.\name, 0
  .set .Lgcnkit.depth.\name, .Lgcnkit.depth
  .set ".Lgcnkit.bracketed.\file[\name]", 1
  .gcnkit_names .gcnkit_set_list, \name
.endm

.macro .gcnkit_forget_names list, names
  .irp name, \names
    .if .Lgcnkit.depth.\name == .Lgcnkit.depth
      .gcnkit_forget \name
    .endif
  .endr
.endm

; A forgotten name is so far out of range that no instruction takes it.
.macro .gcnkit_forget name
  .set \name, 1 << 40
  .set .Lgcnkit.file.\name, 0
.endm
