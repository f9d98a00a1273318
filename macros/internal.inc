; Helpers for writing macros. Symbols that start with .Lgcnkit are the library's own, and never reach the object file.
; In GAS a true comparison is -1, and & | ^ bind tighter than + and -. A macro uses up every \() in its body, even
; one meant for an .irp inside it, so an .irp variable must end the name that it is part of.

.macro .gcnkit_align symbol, alignment
  .set \symbol, (\symbol + (\alignment) - 1) / (\alignment) * (\alignment)
.endm

.macro .gcnkit_raise symbol, value
  .if \symbol < (\value)
    .set \symbol, \value
  .endif
.endm

; Sets `symbol` to the logarithm of a 32-bit value, rounded down.
.macro .gcnkit_log2 symbol, value
  .set \symbol, 0
  .irp step, 16, 8, 4, 2, 1
    .if (\value) >> (\symbol + \step)
      .set \symbol, \symbol + \step
    .endif
  .endr
.endm

.macro .gcnkit_require condition, message
  .ifeq \condition
    .error "\message"
  .endif
.endm

; GAS has no string variables, so a list is a macro that holds the text: `LIST then, more` calls
; `then LIST, "text more"`. To append, pass .gcnkit_set_list as `then`.
.macro .gcnkit_define_list list, text
  .macro \list then, more
    \then \list, "\text \more"
  .endm
.endm

.macro .gcnkit_set_list list, text
  .purgem \list
  .gcnkit_define_list \list, "\text"
.endm

; The checks below know declared names only. An expression such as acc+2 passes unchecked.

; Checks that each of `names` is a register of `file` (v or s) with at least `count` dwords.
.macro .gcnkit_check file, count, names:vararg
  .irp name, \names
    .ifdef ".Lgcnkit.bracketed.\name"
      .error "this macro takes a register by its bare name, so leave the brackets out of \name"
    .endif
    .ifdef ".Lgcnkit.file.\name"
      .if .Lgcnkit.file.\name == 0
        .error "'\name' is out of scope"
      .elseif .Lgcnkit.file.\name != .Lgcnkit.file_id.\file
        .error "'\name' is not declared with .\file\()gpr, which this operand needs"
      .elseif .Lgcnkit.count.\name < \count
        .error "'\name' is too short: this operand needs \count registers"
      .endif
    .endif
  .endr
.endm

; A bare register name in an instruction's operand would assemble, as the register's number.
.macro .gcnkit_check_operands operands:vararg
  .irp operand, \operands
    .ifdef ".Lgcnkit.file.\operand"
      .if .Lgcnkit.file.\operand > 0
        .error "this operand is written as in an instruction: s[\operand] or v[\operand], not \operand"
      .endif
    .endif
  .endr
.endm

.macro .gcnkit_check_apart a, a_count, b, b_count
  .if ((\a) < (\b) + \b_count) && ((\b) < (\a) + \a_count)
    .error "'\a' and '\b' must not share a register"
  .endif
.endm

; Sets `symbol` to `given`, or if that is blank to the first of `count` registers of `file` that hold nothing.
; Two borrowings from one file overlap, so a macro that calls another passes its temporaries on.
.macro .gcnkit_borrow symbol, file, count, given
  .ifnb \given
    .gcnkit_check \file, \count, \given
    .set \symbol, \given
  .elseif .Lgcnkit.stage == .Lgcnkit.in_body
    .gcnkit_find_registers \file, \count
    .set \symbol, .Lgcnkit.found
  .else
    .error "outside .body there are no free registers to borrow: give this macro its \file\()_tmp operand"
    .set \symbol, 0
  .endif
.endm

; Sets `symbol` to a register to work in: `result` itself, unless that is `source`, which is still needed.
.macro .gcnkit_work_in symbol, file, result, source, given
  .if (\result) != (\source)
    .set \symbol, \result
  .else
    .gcnkit_borrow \symbol, \file, 1, \given
  .endif
.endm

; Calls `then VCC, EXEC, BITS, rest...` with this wave size's spellings.
.macro .gcnkit_with_masks then, rest:vararg
  .if wave_size == 32
    \then vcc_lo, exec_lo, b32, \rest
  .else
    \then vcc, exec, b64, \rest
  .endif
.endm
