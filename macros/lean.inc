;;; Lean kernels
;;; A macro cannot see the code around it, so by default it has every pause that the worst neighbours would need. In a
;;; kernel opened with `lean=1` it has only what its own instructions need of one another:
;;;
;;; | Pause | By default | With `lean=1` |
;;; |---|---|---|
;;; | For the code before or after the macro, as from `compare` to `select`, or after a change of EXEC | Always | Never. Add the [one that fits](#wait-states) where `gcnkit check` asks for it |
;;; | RDNA's wait after a write to an SGPR or VCC, in a macro, `scalar_ready` or `mask_ready` | Always | If the register is `.exposed` |
;;;
;;; Check a lean kernel on every target, in both wave sizes: a missing pause is reported only for a target that needs it.
;;; `--pedantic` lists those that are still spare. The kernels in asm/ are lean.

; .Lgcnkit.exposed has a bit for each aligned pair of SGPRs whose writes need a wait on this target.
.set .Lgcnkit.vcc, 106
.set .Lgcnkit.vcc_pair, 1 << (.Lgcnkit.vcc / 2)

.macro .gcnkit_set_lean lean
  .set .Lgcnkit.lean, \lean
  .set .Lgcnkit.exposed, 0
  .if !.Lgcnkit.lean && (hazard_sgpr_reuse || hazard_wave64_masks)
    .set .Lgcnkit.exposed, -1
  .endif
.endm
.gcnkit_set_lean 0

;; Says that a vector ALU instruction may have read these SGPRs by the time any later line runs, in an earlier pass of a
;; loop too. Each of `names` is a declared name, `vcc` or `all`. Name only those that are written again, or whose aligned
;; pair is. On RDNA 3 only lane masks count: VCC, and names declared with `.mask`. The macros expose VCC and their own
;; temporaries as they read them, which covers the lines below but not those above in a loop.
;; Range: after `.body`. It changes nothing in a kernel that is not lean.
.macro .exposed names:vararg
  .gcnkit_require ".Lgcnkit.stage == .Lgcnkit.in_body", ".exposed belongs after .body"
  .irp name, \names
    .gcnkit_find_named_pairs \name
    .gcnkit_expose_pairs .Lgcnkit.may_be_mask
  .endr
.endm

; Sets .Lgcnkit.pairs to the bits of `count` SGPRs.
.macro .gcnkit_find_pairs first, count
  .set .Lgcnkit.pairs, (2 << (((\first) + (\count) - 1) / 2 % 64)) - (1 << ((\first) / 2 % 64))
.endm

; The same for an operand of `.exposed`. It also sets .Lgcnkit.may_be_mask.
.macro .gcnkit_find_named_pairs name
  .set .Lgcnkit.may_be_mask, 1
  .set .Lgcnkit.pairs, -1
  .ifc \name, all
    .exitm
  .endif
  .ifc \name, vcc
    .set .Lgcnkit.pairs, .Lgcnkit.vcc_pair
    .exitm
  .endif
  .ifndef ".Lgcnkit.file.\name"
    .error "'\name' is not vcc, all or a declared name"
    .exitm
  .endif
  .gcnkit_check s, 1, \name
  .gcnkit_find_pairs \name, .Lgcnkit.count.\name
  .set .Lgcnkit.may_be_mask, .Lgcnkit.is_mask.\name
.endm

.macro .gcnkit_expose_pairs as_mask
  .if hazard_sgpr_reuse || (hazard_wave64_masks && \as_mask)
    .set .Lgcnkit.exposed, .Lgcnkit.exposed | .Lgcnkit.pairs
  .endif
.endm

; Goes after a vector instruction that reads an SGPR, or a lane mask, which a macro may write later.
.macro .gcnkit_vector_read s_src, as_mask=0
  .gcnkit_find_pairs \s_src, 1
  .gcnkit_expose_pairs \as_mask
.endm

; Goes after scalar instructions that write `count` SGPRs.
.macro .gcnkit_scalar_wrote s_dst, count=1
  .if .Lgcnkit.exposed
    .gcnkit_find_pairs \s_dst, \count
    .gcnkit_await_scalar_writes .Lgcnkit.pairs
  .endif
.endm

; The scalar instruction `op` into one SGPR, with its wait.
.macro .gcnkit_scalar op, s_dst, sources:vararg
  \op s[\s_dst], \sources
  .gcnkit_scalar_wrote \s_dst
.endm

.macro .gcnkit_await_scalar_writes pairs
  .if .Lgcnkit.exposed & (\pairs)
    s_waitcnt_depctr .Lgcnkit.sa_sdst
  .endif
.endm

.macro .gcnkit_await_vector_writes pairs
  .set .Lgcnkit.counters, 0xffff
  .if .Lgcnkit.exposed & (\pairs) & .Lgcnkit.vcc_pair
    .set .Lgcnkit.counters, .Lgcnkit.va_vcc
  .endif
  .if .Lgcnkit.exposed & (\pairs) & ~.Lgcnkit.vcc_pair
    .set .Lgcnkit.counters, .Lgcnkit.counters & .Lgcnkit.va_sdst
  .endif
  .if .Lgcnkit.counters != 0xffff
    s_waitcnt_depctr .Lgcnkit.counters
  .endif
.endm

; A pause that only the code around the macro can need.
.macro .gcnkit_for_neighbours pause:vararg
  .if !.Lgcnkit.lean
    \pause
  .endif
.endm
