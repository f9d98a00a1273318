; The gcnkit macro library. docs/macros.md is generated from the comments here and in the files included below: three
; semicolons start a section, and two describe the macro that follows.

;;; Conventions
;;; - The destination comes first, and temporaries last. Any operand can also be given by name, as in `offset=16`.
;;; - An operand named `v_...` or `s_...` is a register's bare name or number: `x`, `acc+2`. Other register operands are
;;;   written as in an instruction: `v[x]`, `s[n]`, `4`.
;;; - `v_tmp` and `s_tmp` may be left out. The macro then uses registers that no name in scope has, and the kernel's
;;;   counts include them. So declare a register above every macro that runs while it holds a value. A temporary that
;;;   you give must differ from every other operand.
;;; - A macro changes only its results and what it lists under "Clobbers". Vector macros act on the lanes in EXEC.
;;; - A macro carries the wait states of its own instructions, but see [lean kernels](#lean-kernels). It does not wait
;;;   for loads into its operands.
;;; - The macros expect `.noaltmacro`, the assembler's default, and `.arg` and `.end_kernel` switch back to it.
;;;
;;; These symbols describe the target, for use in `.if`:
;;;
;;; | Symbol | Value |
;;; |---|---|
;;; | `wave_size` | 32 or 64. RDNA is wave32 unless `gcnkit_wave64` is 1 |
;;; | `mask_last` | 0 in wave32 and 1 in wave64: the index of a lane mask's last SGPR |
;;; | `target_generation` | 8 to 12 |
;;; | `target_sgprs`, `target_lds_bytes` | The most that a kernel can have |
;;; | `target_buffer_word3` | The last word of a raw buffer resource |
;;; | `has_FEATURE` | 1 or 0, for each feature in [targets.inc](../macros/targets.inc), such as `has_mfma` |

.ifndef .Lgcnkit.included
.set .Lgcnkit.included, 1

.include "targets.inc"

.set wave_size, 64
.if has_wave32
  .set wave_size, 32
  .ifdef gcnkit_wave64
    .if gcnkit_wave64
      .set wave_size, 64
    .endif
  .endif
.endif
.set mask_last, wave_size / 32 - 1

.include "internal.inc"
.include "kernel.inc"
.include "arguments.inc"
.include "load_arguments.inc"
.include "registers.inc"
.include "descriptor.inc"
.include "ids.inc"
.include "waits.inc"
.include "hazards.inc"
.include "lean.inc"
.include "arithmetic.inc"
.include "lanes.inc"
.include "wave.inc"
.include "group.inc"
.include "memory.inc"
.include "clauses.inc"
.include "divide.inc"
.include "divide64.inc"
.include "divide_unaided.inc"
.include "print.inc"

.endif
