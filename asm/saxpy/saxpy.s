; y[i] = a * x[i] + y[i] for every i below n, one element a work-item.
.include "gcnkit.inc"

.kernel saxpy, lean=1  ; no spare pauses, and `gcnkit check` tells of any that is missing
  .arg n, uint
  .arg a, float
  .arg x, float*, const
  .arg y, float*
  .builtin group_size_x
  .sgpr first
  .sgprs 4, xs, ys
  .vgpr offset, xi, yi
.body
  group_start first
  buffer_slice xs, x, s[first], s[n], 4  ; the bounds drop the lanes past n
  buffer_slice ys, y, s[first], s[n], 4
  v_lshlrev_b32 v[offset], 2, v[local_id_x]
  buffer_load dword, xi, offset, xs
  buffer_load dword, yi, offset, ys
  wait_loads
  v_fma_f32 v[yi], s[a], v[xi], v[yi]
  buffer_store dword, yi, offset, ys
.end_kernel
