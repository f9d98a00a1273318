.include "gcnkit.inc"

.ifdef BROKEN_SOURCE
  v_no_such_instruction
.endif

; quot[i] = numer[i] / divisor, with no bounds.
.kernel divide
  .arg numer, uint*, const
  .arg quot, uint*
  .arg divisor, uint
  .arg magic, uint
  .arg shift, uint
  .group_size 64
  .vgpr at, n, q
.body
  .set by, divisor
  v_lshlrev_b32 v[at], 2, v[local_id_x]
  global_load dword, n, at, numer
  .ifndef NO_WAIT
    wait_loads
  .endif
  magic_div_u31_v q, n, by
  global_store dword, q, at, quot
.end_kernel
