; dstx[i] += lutx[regions[i]] for every i below n, and the same for y and z. A region is a signed byte, so each table
; pointer has 128 entries before it. The grid may have two dimensions; its groups are numbered row by row.
.include "gcnkit.inc"

; Gives every NaN the bits 0x7fffffff, as NVIDIA's adder does. abs(-1) is that with no literal.
.macro canonical_nan x
  .if target_generation == 9  ; a maximum takes a number over a quiet NaN, and the second of two NaNs
    v_max_f32_e64 v[\x], v[\x], abs(-1)
  .else
    compare u_f32, v[\x], v[\x]
    mask_ready vcc
    select v[\x], abs(-1), v[\x]
  .endif
.endm

.kernel regionaddv, lean=1
  .arg dstx, float*
  .arg dsty, float*
  .arg dstz, float*
  .arg lutx, float*, const
  .arg luty, float*, const
  .arg lutz, float*, const
  .arg regions, char*, const
  .arg n, int
  .builtin group_id_y, group_size_x, group_count_x
  .manual_args
  .sgprs 12, arguments
  .vgpr entry
  .vgprs 2, address
  .vgpr sum, addend
.body
  .set i, local_id_x
  load_args arguments, regions, group_size_x
  s_mul_i32 s[group_id_y], s[group_id_y], s[group_count_x]
  s_add_u32 s[group_id_x], s[group_id_x], s[group_id_y]
  global_id i, s_tmp=group_id_y
  narrow_lanes lt_i32, v[i], s[n], .Lidle
  global_load sbyte, entry, i, regions
  load_args arguments, dstx, lutz, wait=wait_loads_and_scalar  ; the six pointers arrive while the region does
  v_lshlrev_b32 v[entry], 2, v[entry]
  add_u32 v[entry], 512, v[entry]  ; an offset in a VGPR is unsigned
  ; One component after another, so that the arrays may be the same.
  .irp axis, x, y, z
    pointer_add_v address, dst\axis, i, 4
    global_load dword, sum, address
    global_load dword, addend, entry, lut\axis, offset=-512
    wait_loads
    v_add_f32 v[sum], v[sum], v[addend]
    canonical_nan sum
    global_store dword, sum, address
  .endr
.Lidle:
.end_kernel
