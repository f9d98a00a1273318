;;; Waits and barriers
;;; None of these clobbers anything.

;; Waits until at most the last `pending` vector memory loads (and atomics that return a value) are in flight.
;; Range: `pending` is 0 or more. Past what the target's counter holds, the wait is stronger than asked.
.macro wait_loads pending=0
  .gcnkit_end_clause
  .if has_split_wait_counters
    .gcnkit_at_most \pending, 62
    s_wait_loadcnt .Lgcnkit.pending
  .else
    .gcnkit_at_most \pending, 14 + 48 * has_global_instructions
    s_waitcnt vmcnt(.Lgcnkit.pending)
  .endif
.endm

;; Waits for every vector memory store. Before RDNA, this waits for loads too.
.macro wait_stores
  .gcnkit_end_clause
  .if has_split_wait_counters
    s_wait_storecnt 0
  .elseif has_store_counter
    s_waitcnt_vscnt null, 0
  .else
    s_waitcnt vmcnt(0)
  .endif
.endm

;; Waits until at most the last `pending` LDS instructions are in flight.
;; Range: with `pending` above 0, no scalar load may be in flight.
.macro wait_lds pending=0
  .gcnkit_at_most \pending, 14
  .if has_split_wait_counters
    s_wait_dscnt .Lgcnkit.pending
  .else
    s_waitcnt lgkmcnt(.Lgcnkit.pending)
  .endif
.endm

;; Waits for every scalar load.
.macro wait_scalar
  .if has_split_wait_counters
    s_wait_kmcnt 0
  .else
    s_waitcnt lgkmcnt(0)
  .endif
.endm

;; `wait_loads` and `wait_scalar` together, in one instruction where the target allows.
.macro wait_loads_and_scalar
  .gcnkit_end_clause
  .if has_split_wait_counters
    wait_loads
    wait_scalar
  .else
    s_waitcnt vmcnt(0) lgkmcnt(0)
  .endif
.endm

;; Waits for every load, store and LDS instruction.
.macro wait_all
  .gcnkit_end_clause
  .if has_split_wait_counters
    s_wait_loadcnt_dscnt 0
    wait_scalar
  .else
    s_waitcnt vmcnt(0) lgkmcnt(0)
  .endif
  .if has_store_counter
    wait_stores
  .endif
.endm

;; Waits for this wave's LDS instructions, then for every wave of the group: what any of them wrote to LDS before is
;; visible after. With `global=1` the same holds for global memory, within the group. `lds=0` leaves out the wait, for
;; a wave that has no LDS instruction in flight.
.macro barrier global=0, lds=1
  .if \global
    wait_all
  .elseif \lds
    wait_lds
  .endif
  .if has_split_barriers
    s_barrier_signal -1
    s_barrier_wait -1
  .else
    s_barrier
  .endif
  ; On RDNA a group spans two compute units, each with its own first-level cache.
  .if (\global) && target_generation >= 12
    global_inv scope:SCOPE_SE
  .elseif (\global) && target_generation >= 10
    buffer_gl0_inv
  .endif
.endm

.macro .gcnkit_at_most pending, most
  .gcnkit_require "(\pending) >= 0", "the number of instructions left in flight cannot be negative"
  .set .Lgcnkit.pending, \pending
  .if .Lgcnkit.pending > (\most)
    .set .Lgcnkit.pending, \most
  .endif
.endm
