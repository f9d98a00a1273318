; In a lean kernel, each macro must still have the pauses that its own instructions need. lean_test.cpp checks these
; kernels and never runs them.
.include "gcnkit.inc"

; `prepare` comes first. The macro runs twice, so that the second finds what the first has exposed.
.macro lean_kernel prepare, call:vararg
  .kernel lean_\@, lean=1
    .arg by, MagicU64
    .builtin group_size_x
    .lds totals, 128
    .sgprs 4, out
    .sgprs 2, other
    .mask lanes
    .vgprs 2, x, y, q, r
  .body
    \prepare
    .rept 2
      \call
      wait_loads
      sgpr_ready
      exec_ready
    .endr
  .end_kernel
.endm

.macro expose_nothing
.endm

; Reads the results' registers, and those that macros borrow, as lane masks.
.macro expose_all
  .scope
    .sgprs 8, borrowed
    .irp pair, out, out+2, other, borrowed, borrowed+2, borrowed+4, borrowed+6
      v_cndmask_b32 v[q], v[x], v[y], s[\pair:\pair+mask_last]
    .endr
  .end_scope
  v_cndmask_b32 v[q], v[x], v[y], s[lanes:lanes+mask_last]
  select v[q], v[x], v[y]
  .exposed all
.endm

.macro lean_case call:vararg
  lean_kernel expose_nothing, \call
  .if has_wave32
    lean_kernel expose_all, \call
  .endif
.endm

; What a macro leaves in an SGPR is safe for the scalar unit to read at once.
.macro then_read s_src, call:vararg
  \call
  s_cmp_eq_u32 s[\s_src], 0
.endm

.macro around_lanes
  if_lanes lanes, lt_u32, v[x], v[y]
  else_lanes lanes
  end_lanes lanes
.endm

lean_case global_id q
lean_case add_u64_v q, x, y
lean_case sub_u64_v q, x, y
lean_case then_read out, add_u64_s out, by, by+2
lean_case then_read out, sub_u64_s out, by, by+2
lean_case then_read out, pointer_add_s out, by, s[by+2], 12
lean_case then_read out, pointer_add_s out, by, s[by+2], 8
lean_case then_read out, buffer_slice out, by, s[by+2], s[by+3], 100
lean_case then_read lanes, mask_op xor, lanes, exec, by
lean_case then_read out, mask_count out, lanes
lean_case around_lanes
lean_case wave_reduce min_f32, out, x
lean_case wave_scan add_u32, q, x, 1
lean_case group_reduce add_f32, out, x, totals
lean_case global_load dword, q, x, by, -8
lean_case then_read out, magic_divrem_u31_s out, other, by+4, by
lean_case then_read out, magic_divrem_u32_s out, other, by+4, by
lean_case then_read out, magic_divrem_i32_s out, other, by+4, by
lean_case then_read out, magic_divrem_u64_s out, other, by+4, by
lean_case then_read out, const_divrem_u32_s out, other, by+4, 7
lean_case magic_divrem_u64_v q, r, x, by
lean_case lane_div_u32_v q, x, y
lean_case lane_divrem_u32_v q, r, x, y
lean_case printf "%u", v[x]
lean_case assert lt_u32, v[x], v[y]
