;;; Wait states
;;; Some instructions need a pause that the hardware does not insert. Every macro carries the pauses that its own
;;; instructions need. These are for the instructions that you write yourself; each is empty on a target that needs none.

; CDNA 3 and later forward SGPRs, transcendental results and lane reads late.
.set hazard_late_forwarding, (target_generation == 9) & has_architected_scratch
; RDNA 3: a transcendental result is not interlocked.
.set hazard_transcendental_use, (target_generation == 11) & 1
; RDNA 3 in wave32: the hardware must set up at least 16 SGPRs.
.set hazard_needs_16_sgprs, (target_generation == 11) & (wave_size == 32) & 1
; RDNA 3 in wave64: writing an SGPR that was read as a lane mask, and forwarding across a change of EXEC.
.set hazard_wave64_masks, (target_generation == 11) & (wave_size == 64) & 1
; RDNA 4: writing an SGPR that a vector instruction has read.
.set hazard_sgpr_reuse, (target_generation == 12) & 1

; The counters of s_waitcnt_depctr, which RDNA 4 calls s_wait_alu. A field of 0 waits for its counter.
.set .Lgcnkit.sa_sdst, 0xfffe
.set .Lgcnkit.va_vcc, 0xfffd
.set .Lgcnkit.va_sdst, 0xf1ff
.set .Lgcnkit.va_vdst, 0x0fff

;; Runs a scalar ALU `instruction` and makes its result safe to read, as in `salu s_add_u32 s[i], s[i], 1`. RDNA 4 needs
;; this once a vector instruction has read that SGPR or the other of its aligned pair, and RDNA 3 in wave64 once it was
;; read as a lane mask. With no instruction, it covers all the scalar instructions before it.
.macro salu instruction:vararg
  \instruction
  .gcnkit_await_scalar_writes -1
.endm

;; The wait of `salu`, for `written` alone, which is `vcc` or a declared name. In a [lean kernel](#lean-kernels) it is
;; empty unless that register is exposed.
.macro scalar_ready written:req
  .gcnkit_find_named_pairs \written
  .gcnkit_await_scalar_writes .Lgcnkit.pairs
.endm

;; Goes after a vector instruction that writes VCC or an SGPR, before an ALU instruction reads it. `written` narrows it
;; to `vcc` or a declared name. `gap` is the number of other instructions between the write and the read, each of which
;; saves a wait state.
.macro mask_ready written=all, gap=0
  .gcnkit_find_named_pairs \written
  .gcnkit_mask_ready .Lgcnkit.pairs, \gap
.endm

.macro .gcnkit_mask_ready pairs, gap=0
  .if hazard_late_forwarding && (\gap) < 2
    s_nop 1 - (\gap)
  .elseif .Lgcnkit.exposed
    .gcnkit_await_vector_writes \pairs
  .endif
.endm

;; Goes after a vector instruction that writes VCC, EXEC or an SGPR, before any use of it: in a memory instruction, as a
;; lane number, by `v_div_fmas`, or (for EXEC) by DPP.
.macro sgpr_ready
  .if target_generation < 10
    s_nop 4
  .else
    mask_ready
  .endif
.endm

;; Goes after a transcendental instruction (`v_rcp`, `v_rsq`, `v_sqrt`, `v_exp`, `v_log`, `v_sin`, `v_cos`), before a
;; vector instruction reads its result.
.macro transcendental_ready
  .if hazard_late_forwarding
    s_nop 0
  .elseif hazard_transcendental_use
    s_waitcnt_depctr .Lgcnkit.va_vdst
  .endif
.endm

;; Goes after a vector instruction, before a DPP instruction reads its result.
.macro dpp_ready
  .if target_generation < 10
    s_nop 1
  .endif
.endm

;; Goes after a vector instruction, before `v_readlane` or `v_readfirstlane` reads its result.
.macro readlane_ready
  .if hazard_late_forwarding
    s_nop 0
  .endif
.endm

;; Goes after `v_accvgpr_write`, before anything reads the AGPR, and after `v_accvgpr_read`, before a matrix or memory
;; instruction reads the VGPR.
.macro accumulator_ready
  .if has_agprs && !has_unified_vgpr_file
    s_nop 2
  .elseif has_agprs
    s_nop 1
  .endif
.endm

;; Goes after a scalar instruction that writes EXEC. It includes what `salu` adds.
.macro exec_ready
  .if hazard_wave64_masks
    s_waitcnt_depctr .Lgcnkit.va_vdst & .Lgcnkit.sa_sdst
  .else
    salu
  .endif
.endm

;; Goes after a vector memory store of more than 8 bytes a lane, before a vector instruction overwrites its data.
.macro store_data_free
  .if target_generation < 10
    s_nop hazard_late_forwarding
  .endif
.endm
