; quot[i] = numer[i] / divisor and rem[i] = numer[i] % divisor for every i below count, with any grid and group size.
.include "gcnkit.inc"

; A buffer offset has 32 bits, so the arrays are taken a window of elements at a time.
.ifndef WINDOW
  .set WINDOW, 1 << 28
.endif

; Runs `divide`, which turns v[n] into v[q] and v[r], over the arrays. A group starts at element s[first] and moves on
; by s[stride]; v[local_id_x] holds each lane's place in the group, in bytes. The resources' bounds drop lanes past the end.
.macro for_each_element divide:vararg
  .sgprs 4, numers, quots, rems
  .sgpr length, next
  salu s_min_u32 s[stride], s[stride], WINDOW
  salu s_lshl_b32 s[stride], s[stride], 2
  salu s_min_u32 s[first], s[first], WINDOW
  salu s_lshl_b32 s[first], s[first], 2
.Lwindow\@:
  salu s_min_u32 s[length], s[count], WINDOW
  buffer_resource numers, numer, s[length], 4
  buffer_resource quots, quot, s[length], 4
  buffer_resource rems, rem, s[length], 4
  salu s_mov_b32 s[next], s[first]
.Lpass\@:
  add_u32 v[offset], s[next], v[local_id_x]
  buffer_load dword, n, offset, numers
  salu s_add_u32 s[next], s[next], s[stride]
  wait_loads
  \divide
  buffer_store dword, q, offset, quots
  buffer_store dword, r, offset, rems
  s_cmp_lt_u32 s[next], s[numers+2]
  s_cbranch_scc1 .Lpass\@
  salu s_sub_u32 s[count], s[count], s[length]
  s_cmp_eq_u32 s[count], 0
  s_cbranch_scc1 .Ldone\@
  .irp pointer, numer, quot, rem
    pointer_add_s \pointer, \pointer, 4*WINDOW
  .endr
  s_branch .Lwindow\@
.Ldone\@:
.endm

.macro declare_arrays
  .arg numer, uint*, const
  .arg quot, uint*
  .arg rem, uint*
.endm

.macro declare_registers
  .sgpr first, stride
  .vgpr offset, n, q, r
.endm

.macro one_element_a_lane
  group_start first
  grid_size stride
  v_lshlrev_b32 v[local_id_x], 2, v[local_id_x]
.endm

; Numerators below 2^31. The three constants are the fields of a MagicU31.
.kernel kernel_func
  declare_arrays
  .arg divisor, uint
  .arg magic, uint
  .arg shift, uint
  .arg count, uint
  .builtin group_size_x, group_count_x
  declare_registers
.body
  .set constants, divisor
  one_element_a_lane
  for_each_element magic_divrem_u31_v q, r, n, constants
.end_kernel

; Every 32-bit numerator.
.kernel magic_div_u32
  declare_arrays
  .arg by, MagicU32
  .arg count, uint
  .builtin group_size_x, group_count_x
  declare_registers
  .vgprs 2, addend
.body
  one_element_a_lane
  magic_addend_u32 addend, by
  for_each_element magic_divrem_u32_v q, r, n, by, addend
.end_kernel

.macro divide_on_the_scalar_unit
  .sgpr sn, sq, sr
  first_lane sn, n
  magic_divrem_u32_s sq, sr, sn, by
  v_mov_b32 v[q], s[sq]
  v_mov_b32 v[r], s[sr]
.endm

; Every 32-bit numerator, on the scalar unit: a group takes one element at a time, in its first lane.
.kernel magic_div_scalar
  declare_arrays
  .arg by, MagicU32
  .arg count, uint
  .builtin group_count_x
  declare_registers
.body
  keep_lanes eq_u32, 0, v[local_id_x], .Lidle
  s_mov_b32 s[first], s[group_id_x]
  salu s_mov_b32 s[stride], s[group_count_x]
  for_each_element divide_on_the_scalar_unit
.Lidle:
.end_kernel
