; Each kernel divides one element a work-item (a group, for the scalar forms) in three ways: a divrem into separate
; registers, a divrem whose remainder replaces the numerator, and a div in place. The last two are given their temporaries.
.include "gcnkit.inc"

.macro open_division name, type, words, by_type
  .kernel \name
    .arg numer, \type*, const
    .arg by, \by_type
    .irp output, quot, rem, quot_in_place, rem_in_place
      .arg \output, \type*
    .endr
    .builtin group_size_x
    .vgpr offset
    .vgprs \words, v_n, v_q, v_r, v_q2, v_r2
    .sgprs \words, s_n, s_q, s_r, s_q2, s_r2
    .vgprs 4, v_tmp
    .sgprs 6, s_tmp
  .body
    .set WORDS, \words
    global_id offset
    v_lshlrev_b32 v[offset], 1 + WORDS, v[offset]
    access global_load, v_n, numer
    wait_loads
    each_word copy_numerator
.endm

.macro access how, data, pointer
  .if WORDS == 1
    \how dword, \data, offset, \pointer
  .else
    \how dwordx2, \data, offset, \pointer
  .endif
.endm

.macro each_word action
  \action 0
  .if WORDS == 2
    \action 1
  .endif
.endm

.macro copy_numerator word
  v_mov_b32 v[v_q2+\word], v[v_n+\word]
  v_mov_b32 v[v_r2+\word], v[v_n+\word]
  first_lane s_n+\word, v_n+\word
  s_mov_b32 s[s_q2+\word], s[s_n+\word]
  salu s_mov_b32 s[s_r2+\word], s[s_n+\word]
.endm

.macro fetch_scalar_results word
  .irp result, q, r, q2, r2
    v_mov_b32 v[v_\result+\word], s[s_\result+\word]
  .endr
.endm

.macro store_results
  access global_store, v_q, quot
  access global_store, v_r, rem
  access global_store, v_q2, quot_in_place
  access global_store, v_r2, rem_in_place
.endm

.macro divide_v div, divrem, by:vararg
  \divrem v_q, v_r, v_n, \by
  \divrem v_q2, v_r2, v_r2, \by, v_tmp
  each_word restore_vector_numerator
  \div v_q2, v_q2, \by, v_tmp
  store_results
.endm

.macro restore_vector_numerator word
  v_mov_b32 v[v_q2+\word], v[v_n+\word]
.endm

.macro divide_s div, divrem, by, div_temporaries:vararg
  \divrem s_q, s_r, s_n, \by
  \div s_q2, s_q2, \by, \div_temporaries
  \divrem s_q, s_r2, s_r2, \by, s_tmp, v_tmp
  each_word fetch_scalar_results
  store_results
.endm

.macro magic_kernels kind, type, words, by_type
  open_division \kind\()_v, \type, \words, \by_type
    .ifc \kind, u32
      .vgprs 2, addend
      magic_addend_u32 addend, by
      divide_v magic_div_u32_v, magic_divrem_u32_v, by, addend
    .else
      divide_v magic_div_\kind\()_v, magic_divrem_\kind\()_v, by
    .endif
  .end_kernel
  open_division \kind\()_s, \type, \words, \by_type
    divide_s magic_div_\kind\()_s, magic_divrem_\kind\()_s, by, s_tmp, v_tmp
  .end_kernel
.endm

magic_kernels u31, uint, 1, MagicU31
magic_kernels u32, uint, 1, MagicU32
magic_kernels i32, int, 1, MagicI32
magic_kernels u64, ulong, 2, MagicU64

open_division lane_v, uint, 1, uint*
  .vgpr divisor
  global_load dword, divisor, offset, by
  wait_loads
  divide_v lane_div_u32_v, lane_divrem_u32_v, divisor
.end_kernel

; Stores nothing unless `by` is one of these.
.macro constant_kernel name, action:vararg
  open_division \name, uint, 1, uint
    .irp DIVISOR, 1, 2, 3, 7, 10, 19, 64, 65, 641, 65535, 1000003, 0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff
      s_cmp_eq_u32 s[by], \DIVISOR
      s_cbranch_scc0 1f
      \action \DIVISOR
    1:
    .endr
  .end_kernel
.endm

.macro by_constant_v divisor
  divide_v const_div_u32_v, const_divrem_u32_v, \divisor
.endm

.macro by_constant_s divisor
  divide_s const_div_u32_s, const_divrem_u32_s, \divisor, v_tmp
.endm

constant_kernel constant_v, by_constant_v
constant_kernel constant_s, by_constant_s
