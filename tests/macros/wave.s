; In each kernel a work-item is active where on[i] is not 0, and turns x[i] into result[i]. An inactive one stores x[i],
; to show that its registers were left alone, except after a reduction, whose result is an SGPR.
.include "gcnkit.inc"

.macro open_wave name, builtins:vararg
  .kernel \name
    .arg x, void*, const
    .arg on, uint*, const
    .arg result, void*
    .builtin group_size_x, \builtins
    .lds before, 16
    .lds totals, 128
    .sgpr total, lane
    .mask saved, votes
    .vgpr offset, value, flag
  .body
    global_id offset
.endm

.macro load_inputs
  v_lshlrev_b32 v[offset], 2, v[offset]
  global_load dword, value, offset, x
  global_load dword, flag, offset, on
  wait_loads
  if_lanes saved, ne_u32, 0, v[flag]
.endm

.macro store_vector
  end_lanes saved
  global_store dword, value, offset, result
  .end_kernel
.endm

.macro store_scalar
  end_lanes saved
  v_mov_b32 v[value], s[total]
  store_vector
.endm

.macro wave_kernel name, store, code:vararg
  open_wave \name, local_id_x
  load_inputs
  \code
  \store
.endm

.irp op, add_u32, add_i32, min_u32, min_i32, max_u32, max_i32, and_b32, or_b32, xor_b32, add_f32, mul_f32, min_f32, max_f32
  wave_kernel reduce_\op, store_scalar, wave_reduce \op, total, value
  wave_kernel inclusive_\op, store_vector, wave_scan \op, value, value
  wave_kernel exclusive_\op, store_vector, wave_scan \op, value, value, 1
  wave_kernel group_\op, store_scalar, group_reduce \op, total, value, totals
.endr

wave_kernel broadcast_last, store_scalar, wave_broadcast total, value, wave_size-1

; From the lane that the first active lane names.
open_wave broadcast_chosen, local_id_x
  load_inputs
  v_and_b32 v[flag], wave_size - 1, v[value]
  first_lane lane, flag
  wave_broadcast total, value, s[lane]
  v_mov_b32 v[value], s[total]
store_vector

; The number of active lanes with a negative value, times 256, plus the number of those below this lane.
open_wave ballot, local_id_x
  load_inputs
  wave_ballot votes, lt_i32, v[value], 0
  mask_count total, votes
  mask_rank value, votes
  salu s_lshl_b32 s[total], s[total], 8
  v_or_b32 v[value], s[total], v[value]
store_vector

; One group, of the shape that the launch gives or of 5 x 7 x 9. It reduces twice through the same LDS, the second time
; with its own temporaries.
.macro sum_twice
  v_mad_u32_u24 v[offset], v[local_id_z], s[group_size_y], v[local_id_y]
  v_mad_u32_u24 v[offset], v[offset], s[group_size_x], v[local_id_x]
  load_inputs
  group_reduce max_u32, lane, value, totals
  .vgprs 2, pair
  group_reduce add_u32, total, value, totals, votes, pair
  salu s_xor_b32 s[total], s[total], s[lane]
  store_scalar
.endm

open_wave any_shape, local_id_z, group_size_y, group_size_z
sum_twice

.kernel fixed_shape
  .arg x, void*, const
  .arg on, uint*, const
  .arg result, void*
  .builtin local_id_z, group_size_x, group_size_y
  .group_size 5, 7, 9
  .lds totals, 128
  .sgpr total, lane
  .mask saved, votes
  .vgpr offset, value, flag
.body
sum_twice
