; Each kernel turns the 64-bit a[i] and b[i] into result[i]. They are in the VGPR pairs x, y and z, and for groups of one
; work-item also in the SGPR pairs sx, sy and sz.
.include "gcnkit.inc"

.macro open_operation name
  .kernel \name
    .arg a, ulong*, const
    .arg b, ulong*, const
    .arg result, ulong*
    .builtin group_size_x
    .vgpr offset
    .vgprs 2, x, y, z
    .sgprs 2, sx, sy, sz
    .mask saved, inner
  .body
    global_id offset
    v_lshlrev_b32 v[offset], 3, v[offset]
    global_load dwordx2, x, offset, a
    global_load dwordx2, y, offset, b
    wait_loads
    .irp word, 0, 1
      v_mov_b32 v[z+\word], 0
      first_lane sx+\word, x+\word
      first_lane sy+\word, y+\word
    .endr
.endm

.macro close_operation
  global_store dwordx2, z, offset, result
  .end_kernel
.endm

.macro vector_operation name, code:vararg
  open_operation \name
    \code
  close_operation
.endm

.macro scalar_operation name, code:vararg
  open_operation \name
    salu s_mov_b64 s[sz:sz+1], 0
    \code
    v_mov_b32 v[z], s[sz]
    v_mov_b32 v[z+1], s[sz+1]
  close_operation
.endm

vector_operation add32, add_u32 v[z], v[x], v[y]
vector_operation sub32, sub_u32 v[z], v[x], v[y]
vector_operation add64_v, add_u64_v z, x, y
vector_operation sub64_v, sub_u64_v z, x, y
vector_operation mad, mad_u64_u32 z, v[x], v[x+1], v[y:y+1]
scalar_operation add64_s, add_u64_s sz, sx, sy
scalar_operation sub64_s, sub_u64_s sz, sx, sy
scalar_operation high_u32_s, mul_hi_u32_s sz, s[sx], s[sy]
scalar_operation high_i32_s, mul_hi_i32_s sz, s[sx], s[sy]
.irp scale, 1, 8, 12, 1000
  vector_operation pointer_v_\scale, pointer_add_v z, sx, y, \scale
  scalar_operation pointer_s_\scale, pointer_add_s sz, sx, s[sy], \scale
.endr

; The high word of the product with EXEC empty, which must also stay so.
.macro multiply_with_no_lanes
  mask_move saved, exec
  mask_move exec, none
  mul_hi_u32_s sz, s[sx], s[sy]
  salu s_mov_b32 s[sz+1], exec_lo
  end_lanes saved
.endm
scalar_operation high_u32_no_lanes_s, multiply_with_no_lanes

; The base and the size of a slice from element y[0] of y[1] elements of 12 bytes, folded into 64 bits.
.macro fold_slice
  .sgprs 4, slice
  buffer_slice slice, sx, s[sy], s[sy+1], 12
  s_mov_b32 s[sz], s[slice]
  salu s_xor_b32 s[sz+1], s[slice+1], s[slice+2]
.endm
scalar_operation slice_s, fold_slice

open_operation smaller
  compare lt_u32, v[x], v[y]
  select v[z], v[x], v[y]
close_operation

open_operation branches
  if_lanes saved, lt_u32, v[x], v[y], .Lelse
    v_mov_b32 v[z], 1
    if_lanes inner, lt_i32, v[x+1], 0
      v_mov_b32 v[z], 2
    end_lanes inner
    add_u32 v[z], 10, v[z]
  .Lelse:
  else_lanes saved, .Lend
    v_mov_b32 v[z], 3
  .Lend:
  end_lanes saved
  v_mov_b32 v[z+1], 4
close_operation

; The number of significant bits in x[0]: lanes leave the loop one by one.
.macro count_bits keep
  mask_move saved, exec
  \keep ne_u32, 0, v[x], .Lcounted\@
  .Lcount\@:
    add_u32 v[z], 1, v[z]
    v_lshrrev_b32 v[x], 1, v[x]
    \keep ne_u32, 0, v[x]
    s_cbranch_execnz .Lcount\@
  .Lcounted\@:
  end_lanes saved
.endm
vector_operation bit_width, count_bits keep_lanes
vector_operation bit_width_narrowing, count_bits narrow_lanes

; Bit k of the result is the k-th operation on the signs of x[0] and y[0].
open_operation masks
  compare lt_i32, v[x], 0
  mask_move saved, vcc
  compare lt_i32, v[y], 0
  mask_move inner, vcc
  .irp op, orn2, andn2, xor, or, and
    mask_op \op, vcc, saved, inner
    add_carry_in v[z], v[z], v[z]
  .endr
  mask_move vcc, all
  select v[z+1], 1, 0
close_operation

open_operation first_active
  if_lanes saved, lt_i32, v[x], 0
    first_lane sz, y
    v_mov_b32 v[z], s[sz]
  end_lanes saved
  lane_id z+1
close_operation

; The neighbouring lane's x[0] + y[0], and the float 1 / 4.
open_operation wait_states
  add_u32 v[x], v[x], v[y]
  dpp_ready
  v_mov_b32_dpp v[z], v[x] quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf
  v_rcp_f32 v[y], 4.0
  transcendental_ready
  v_mov_b32 v[z+1], v[y]
close_operation
