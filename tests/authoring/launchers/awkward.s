; Kernels whose names, arguments or targets are hard on a launcher.
.include "gcnkit.inc"

.macro store_scalar s_value, offset=0
  v_mov_b32 v[value], \s_value
  v_mov_b32 v[zero], 0
  global_store dword, value, zero, out, \offset
.endm

; Its name and its arguments' are C++'s keywords, the C library's macros, or the launcher's own words.
.kernel delete
  .arg out, int*
  .arg class, char
  .arg errno, short
  .arg grid, long
  .arg stream, MagicU31
  .vgpr value, zero
.body
  store_scalar s[class]
  store_scalar s[errno], 4
  store_scalar s[grid+1], 8
  store_scalar s[stream], 12
.end_kernel

; Its blocking form would have the name of the stream form above.
.kernel delete_async
  .group_size wave_size
  .arg out, int*
  .vgpr value, zero
.body
  store_scalar VARIANT
.end_kernel

.if has_mfma
  .kernel only_cdna
  .body
  .end_kernel
.endif
