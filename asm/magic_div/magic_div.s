; quot[i] = numer[i] / divisor and rem[i] = numer[i] % divisor for every i below count, with any grid and group size.
.include "gcnkit.inc"

; An offset from a pointer has 32 bits, so the arrays are taken a window of elements at a time.
.ifndef WINDOW
  .set WINDOW, 1 << 28
.endif

; Runs `divide`, which turns v[n] into v[q] and v[r], over the arrays. A group takes `per_group` elements at a time, one
; for each active lane.
.macro for_each_element per_group, divide:vararg
  .set start, local_id_x
  .set first, group_id_x
  .set stride, group_count_x
  .sgpr length
  .free kernarg
  .mask launched
  s_min_u32 s[length], s[count], WINDOW
  s_mul_i32 s[first], s[group_id_x], \per_group
  add_u32 v[start], s[first], v[local_id_x]
  narrow_lanes lt_u32, v[start], s[length], .Ldone\@
  mask_move launched, exec
  s_mul_i32 s[stride], s[group_count_x], \per_group
  s_min_u32 s[stride], s[stride], WINDOW
  s_lshl_b32 s[stride], s[stride], 2
  .exposed length
.Lwindow\@:
  s_lshl_b32 s[length], s[length], 2
  scalar_ready length
  v_lshlrev_b32 v[offset], 2, v[start]
.Lpass\@:
  global_load dword, n, offset, numer
  wait_loads
  \divide
  global_store dword, q, offset, quot
  global_store dword, r, offset, rem
  add_u32 v[offset], s[stride], v[offset]
  narrow_lanes lt_u32, v[offset], s[length]
  s_cbranch_execnz .Lpass\@
  s_cmp_le_u32 s[count], WINDOW
  s_cbranch_scc1 .Ldone\@
  s_sub_u32 s[count], s[count], WINDOW
  scalar_ready count
  .irp pointer, numer, quot, rem
    pointer_add_s \pointer, \pointer, 4*WINDOW
  .endr
  s_min_u32 s[length], s[count], WINDOW
  scalar_ready length
  end_lanes launched
  narrow_lanes lt_u32, v[start], s[length]
  s_cbranch_execnz .Lwindow\@
.Ldone\@:
.endm

.macro declare_arrays
  .arg numer, uint*, const
  .arg quot, uint*
  .arg rem, uint*
.endm

; Numerators below 2^31. The three constants are the fields of a MagicU31.
.kernel kernel_func, lean=1
  declare_arrays
  .arg divisor, uint
  .arg magic, uint
  .arg shift, uint
  .arg count, uint
  .builtin group_size_x, group_count_x
  .vgpr offset, n, q, r
.body
  .set constants, divisor
  .exposed shift  ; count is the other half of its pair
  for_each_element s[group_size_x], magic_divrem_u31_v q, r, n, constants
.end_kernel

; Every 32-bit numerator.
.kernel magic_div_u32, lean=1
  declare_arrays
  .arg by, MagicU32
  .arg count, uint
  .builtin group_size_x, group_count_x
  .vgpr offset, n, q, r
  .vgprs 2, addend
.body
  magic_addend_u32 addend, by
  for_each_element s[group_size_x], magic_divrem_u32_v q, r, n, by, addend
.end_kernel

.macro divide_on_the_scalar_unit
  .sgpr sn, sq, sr
  .exposed sq, sr
  readlane_ready
  first_lane sn, n
  magic_divrem_u32_s sq, sr, sn, by
  v_mov_b32 v[q], s[sq]
  v_mov_b32 v[r], s[sr]
.endm

; Every 32-bit numerator, on the scalar unit: a group takes one element at a time, in its first lane.
.kernel magic_div_scalar, lean=1
  declare_arrays
  .arg by, MagicU32
  .arg count, uint
  .builtin group_count_x
  .vgpr offset, n, q, r
.body
  keep_lanes eq_u32, 0, v[local_id_x], .Lidle
  for_each_element 1, divide_on_the_scalar_unit
.Lidle:
.end_kernel
