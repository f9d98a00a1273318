; Checks a vector division macro on runs of consecutive numerators, against a quotient and remainder that are counted up
; and so owe nothing to multiplication. A wave stops at its first wrong result, or after `steps` numerators a lane, and
; leaves the last numerator, quotient and remainder in place of those that it started from.
.include "gcnkit.inc"

.ifndef DIVISOR
  .set DIVISOR, 7
.endif

.macro proof name, by_type, set_up, divide:vararg
  .kernel \name, lean=1
    .arg numer, uint*
    .arg quot, uint*
    .arg rem, uint*
    .arg by, \by_type
    .arg steps, uint
    .arg step, int  ; of the numerator and the remainder: away from zero
    .arg full, uint  ; the remainder that turns into one more of the quotient
    .arg quot_step, int
    .builtin group_size_x
    .vgpr at, n, q, r, counted_q, counted_r, next_q
    .vgprs 2, extra
    .mask wrong_q, wrong_r
  .body
    global_id at
    v_lshlrev_b32 v[at], 2, v[at]
    global_load dword, n, at, numer
    global_load dword, counted_q, at, quot
    global_load dword, counted_r, at, rem
    .free kernarg
    .sgpr left  ; in a pair that no vector instruction reads, so that counting down needs no wait
    s_mov_b32 s[left], s[steps]
    \set_up
    wait_loads
    s_branch .Ldivide\@
    .exposed vcc
  .Lnext\@:
    add_u32 v[n], s[step], v[n]
    add_u32 v[counted_r], s[step], v[counted_r]
    add_u32 v[next_q], s[quot_step], v[counted_q]
    compare eq_u32, s[full], v[counted_r]
    mask_ready vcc
    select v[counted_q], v[next_q], v[counted_q]
    select v[counted_r], 0, v[counted_r]
  .Ldivide\@:
    \divide
    wave_ballot wrong_q, ne_u32, v[q], v[counted_q]
    wave_ballot wrong_r, ne_u32, v[r], v[counted_r]
    mask_op or, wrong_q, wrong_q, wrong_r
    s_cbranch_scc1 .Lstop\@
    s_sub_u32 s[left], s[left], 1
    s_cmp_eq_u32 s[left], 0
    s_cbranch_scc0 .Lnext\@
  .Lstop\@:
    global_store dword, n, at, numer
    global_store dword, q, at, quot
    global_store dword, r, at, rem
  .end_kernel
.endm

proof magic_u31, MagicU31, , magic_divrem_u31_v q, r, n, by
proof magic_u32, MagicU32, "magic_addend_u32 extra, by", magic_divrem_u32_v q, r, n, by, extra
proof magic_i32, MagicI32, , magic_divrem_i32_v q, r, n, by
proof const_u32, uint, , const_divrem_u32_v q, r, n, DIVISOR
proof lane_u32, uint, "v_mov_b32 v[extra], s[by]", lane_divrem_u32_v q, r, n, extra
