; Two single-precision FMAs at once, on aligned register pairs: y = x * x + y.
; needs: packed_f32
.include "gcnkit.inc"

.kernel packed_f32
  .arg xs, float*, const
  .arg ys, float*
  .vgpr offset
  .vgprs 2, x, y
.body
  v_lshlrev_b32 v[offset], 3, v[local_id_x]
  global_load dwordx2, x, offset, xs
  global_load dwordx2, y, offset, ys
  wait_loads
  v_pk_fma_f32 v[y:y+1], v[x:x+1], v[x:x+1], v[y:y+1]
  global_store dwordx2, y, offset, ys
.end_kernel
