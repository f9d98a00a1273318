; sums[g] = the sum of group g's share of x[0] to x[n - 1]. Any grid will do. A second launch, of one group on those
; sums, gives the total. With no atomics the order of the additions is fixed, so the result is the same on every run.
.include "gcnkit.inc"

.kernel reduce, lean=1
  .arg n, uint
  .arg x, float*, const
  .arg sums, float*
  .builtin group_size_x, group_count_x
  .lds wave_sums, 128
  .sgpr first, stride, total
  .sgprs 4, xs
  .vgpr offset, xi, sum
.body
  group_start first
  grid_size stride
  v_lshlrev_b32 v[offset], 2, v[local_id_x]
  v_mov_b32 v[sum], 0

  ; Each work-item adds up every stride-th element. The loop is scalar: lanes past n load 0.
.Lnext:
  buffer_slice xs, x, s[first], s[n], 4
  buffer_load dword, xi, offset, xs
  wait_loads
  v_add_f32 v[sum], v[sum], v[xi]
  s_add_u32 s[first], s[first], s[stride]
  s_cselect_b32 s[first], s[n], s[first]  ; on a carry, for n near 2^32
  s_cmp_lt_u32 s[first], s[n]
  s_cbranch_scc1 .Lnext

  group_reduce add_f32, total, sum, wave_sums
  narrow_lanes eq_u32, 0, v[local_id_x]
  pointer_add_s sums, sums, s[group_id_x], 4, s_tmp=xs
  mask_ready total, gap=2
  v_mov_b32 v[sum], s[total]
  global_store dword, sum, offset, sums
.end_kernel
