;;; Magic division, 32 bits
;;; Division by a value that is the same for the whole launch. The host computes the constants with
;;; `harness/magic.h` and passes them as one argument; `s_by` is that argument. Macros that end in `_v` divide VGPRs, and
;;; those that end in `_s` divide SGPRs. The quotient may replace the numerator, except in a `divrem`, where only the
;;; remainder may.

; The fields that MagicU31, MagicU32 and MagicI32 share, and the last field of the latter two.
.set magic.divisor, 0
.set magic.multiplier, 1
.set magic.shift, 2
.set magic.addend, 3
.set magic.sign, 3

;; `v_quot = v_numer / divisor`, with a `MagicU31`.
;; Clobbers: `v_tmp` if `v_quot` is `v_numer`; VCC on gfx803.
;; Range: numerators 0 to 2^31 - 1; divisors 1 to 2^31.
.macro magic_div_u31_v v_quot:req, v_numer:req, s_by:req, v_tmp
  .gcnkit_start_division v, \v_quot, \v_numer, \s_by, 3, \v_tmp
  v_mul_hi_u32 v[.Lgcnkit.q], s[\s_by+magic.multiplier], v[\v_numer]
  add_u32 v[.Lgcnkit.q], v[.Lgcnkit.q], v[\v_numer]
  v_lshrrev_b32 v[\v_quot], s[\s_by+magic.shift], v[.Lgcnkit.q]
.endm

;; `magic_div_u31_v`, and the remainder.
;; Clobbers: `v_tmp` if `v_rem` is `v_numer`; VCC on gfx803.
;; Range: as `magic_div_u31_v`.
.macro magic_divrem_u31_v v_quot:req, v_rem:req, v_numer:req, s_by:req, v_tmp
  magic_div_u31_v \v_quot, \v_numer, \s_by, \v_tmp
  .gcnkit_remainder_v \v_quot, \v_rem, \v_numer, s[\s_by+magic.divisor], \v_tmp
.endm

;; `s_quot = s_numer / divisor`, with a `MagicU31`.
;; Clobbers: SCC; `s_tmp` if `s_quot` is `s_numer`; on gfx803, `v_tmp` and VCC.
;; Range: as `magic_div_u31_v`.
.macro magic_div_u31_s s_quot:req, s_numer:req, s_by:req, s_tmp, v_tmp
  .gcnkit_start_division s, \s_quot, \s_numer, \s_by, 3, \s_tmp
  mul_hi_u32_s .Lgcnkit.q, s[\s_by+magic.multiplier], s[\s_numer], \v_tmp
  .gcnkit_scalar s_add_u32, .Lgcnkit.q, s[.Lgcnkit.q], s[\s_numer]
  .gcnkit_scalar s_lshr_b32, \s_quot, s[.Lgcnkit.q], s[\s_by+magic.shift]
.endm

;; `magic_div_u31_s`, and the remainder.
;; Clobbers: SCC; `s_tmp` if `s_rem` is `s_numer`; on gfx803, `v_tmp` and VCC.
;; Range: as `magic_div_u31_v`.
.macro magic_divrem_u31_s s_quot:req, s_rem:req, s_numer:req, s_by:req, s_tmp, v_tmp
  magic_div_u31_s \s_quot, \s_numer, \s_by, \s_tmp, \v_tmp
  .gcnkit_remainder_s \s_quot, \s_rem, \s_numer, s[\s_by+magic.divisor], \s_tmp
.endm

;; Puts the addend of a `MagicU32` in the pair `v_addend`, once for any number of `magic_div_u32_v`.
;; Clobbers: nothing.
.macro magic_addend_u32 v_addend:req, s_by:req
  .gcnkit_check v, 2, \v_addend
  .gcnkit_check s, 4, \s_by
  v_mov_b32 v[\v_addend], s[\s_by+magic.addend]
  v_mov_b32 v[\v_addend+1], 0
.endm

;; `v_quot = v_numer / divisor`, with a `MagicU32` and the pair that `magic_addend_u32` set.
;; Clobbers: the pair `v_tmp`; VCC before RDNA.
;; Range: every 32-bit numerator; divisors 1 to 2^32 - 1.
.macro magic_div_u32_v v_quot:req, v_numer:req, s_by:req, v_addend:req, v_tmp
  .gcnkit_check v, 1, \v_quot, \v_numer
  .gcnkit_check v, 2, \v_addend
  .gcnkit_check s, 4, \s_by
  .gcnkit_borrow .Lgcnkit.q, v, 2, \v_tmp
  mad_u64_u32 .Lgcnkit.q, v[\v_numer], s[\s_by+magic.multiplier], v[\v_addend:\v_addend+1]
  v_lshrrev_b32 v[\v_quot], s[\s_by+magic.shift], v[.Lgcnkit.q+1]
.endm

;; `magic_div_u32_v`, and the remainder.
;; Clobbers: the pair `v_tmp`; VCC before RDNA.
;; Range: as `magic_div_u32_v`.
.macro magic_divrem_u32_v v_quot:req, v_rem:req, v_numer:req, s_by:req, v_addend:req, v_tmp
  magic_div_u32_v \v_quot, \v_numer, \s_by, \v_addend, \v_tmp
  .gcnkit_remainder_v \v_quot, \v_rem, \v_numer, s[\s_by+magic.divisor], \v_tmp
.endm

;; `s_quot = s_numer / divisor`, with a `MagicU32`.
;; Clobbers: SCC; the pair `s_tmp`; on gfx803, `v_tmp` and VCC.
;; Range: as `magic_div_u32_v`.
.macro magic_div_u32_s s_quot:req, s_numer:req, s_by:req, s_tmp, v_tmp
  .gcnkit_check s, 1, \s_quot, \s_numer
  .gcnkit_check s, 4, \s_by
  .gcnkit_borrow .Lgcnkit.q, s, 2, \s_tmp
  s_mul_i32 s[.Lgcnkit.q], s[\s_by+magic.multiplier], s[\s_numer]
  mul_hi_u32_s .Lgcnkit.q+1, s[\s_by+magic.multiplier], s[\s_numer], \v_tmp
  s_add_u32 s[.Lgcnkit.q], s[.Lgcnkit.q], s[\s_by+magic.addend]
  .gcnkit_scalar s_addc_u32, .Lgcnkit.q+1, s[.Lgcnkit.q+1], 0
  .gcnkit_scalar s_lshr_b32, \s_quot, s[.Lgcnkit.q+1], s[\s_by+magic.shift]
.endm

;; `magic_div_u32_s`, and the remainder.
;; Clobbers: SCC; the pair `s_tmp`; on gfx803, `v_tmp` and VCC.
;; Range: as `magic_div_u32_v`.
.macro magic_divrem_u32_s s_quot:req, s_rem:req, s_numer:req, s_by:req, s_tmp, v_tmp
  magic_div_u32_s \s_quot, \s_numer, \s_by, \s_tmp, \v_tmp
  .gcnkit_remainder_s \s_quot, \s_rem, \s_numer, s[\s_by+magic.divisor], \s_tmp
.endm

;; `v_quot = v_numer / divisor`, rounded toward zero as in C, with a `MagicI32`.
;; Clobbers: `v_tmp`; VCC on gfx803.
;; Range: every signed 32-bit numerator and every divisor but 0. -2^31 / -1 wraps to -2^31.
.macro magic_div_i32_v v_quot:req, v_numer:req, s_by:req, v_tmp
  .gcnkit_check v, 1, \v_quot, \v_numer
  .gcnkit_check s, 4, \s_by
  .gcnkit_borrow .Lgcnkit.q, v, 1, \v_tmp
  v_mul_hi_i32 v[.Lgcnkit.q], s[\s_by+magic.multiplier], v[\v_numer]
  add_u32 v[.Lgcnkit.q], v[.Lgcnkit.q], v[\v_numer]
  v_ashrrev_i32 v[.Lgcnkit.q], s[\s_by+magic.shift], v[.Lgcnkit.q]
  v_lshrrev_b32 v[\v_quot], 31, v[\v_numer]
  add_u32 v[\v_quot], v[\v_quot], v[.Lgcnkit.q]
  v_xor_b32 v[\v_quot], s[\s_by+magic.sign], v[\v_quot]
  sub_u32 v[\v_quot], v[\v_quot], s[\s_by+magic.sign]
.endm

;; `magic_div_i32_v`, and the remainder, which has the numerator's sign.
;; Clobbers: `v_tmp`; VCC on gfx803.
;; Range: as `magic_div_i32_v`.
.macro magic_divrem_i32_v v_quot:req, v_rem:req, v_numer:req, s_by:req, v_tmp
  magic_div_i32_v \v_quot, \v_numer, \s_by, \v_tmp
  .gcnkit_remainder_v \v_quot, \v_rem, \v_numer, s[\s_by+magic.divisor], \v_tmp
.endm

;; `s_quot = s_numer / divisor`, rounded toward zero, with a `MagicI32`.
;; Clobbers: SCC; `s_tmp`; on gfx803, `v_tmp` and VCC.
;; Range: as `magic_div_i32_v`.
.macro magic_div_i32_s s_quot:req, s_numer:req, s_by:req, s_tmp, v_tmp
  .gcnkit_check s, 1, \s_quot, \s_numer
  .gcnkit_check s, 4, \s_by
  .gcnkit_borrow .Lgcnkit.q, s, 1, \s_tmp
  mul_hi_i32_s .Lgcnkit.q, s[\s_by+magic.multiplier], s[\s_numer], \v_tmp
  .gcnkit_scalar s_add_u32, .Lgcnkit.q, s[.Lgcnkit.q], s[\s_numer]
  .gcnkit_scalar s_ashr_i32, .Lgcnkit.q, s[.Lgcnkit.q], s[\s_by+magic.shift]
  s_cmp_lt_i32 s[\s_numer], 0
  .gcnkit_scalar s_addc_u32, \s_quot, s[.Lgcnkit.q], 0
  .gcnkit_scalar s_xor_b32, \s_quot, s[\s_quot], s[\s_by+magic.sign]
  .gcnkit_scalar s_sub_u32, \s_quot, s[\s_quot], s[\s_by+magic.sign]
.endm

;; `magic_div_i32_s`, and the remainder, which has the numerator's sign.
;; Clobbers: SCC; `s_tmp`; on gfx803, `v_tmp` and VCC.
;; Range: as `magic_div_i32_v`.
.macro magic_divrem_i32_s s_quot:req, s_rem:req, s_numer:req, s_by:req, s_tmp, v_tmp
  magic_div_i32_s \s_quot, \s_numer, \s_by, \s_tmp, \v_tmp
  .gcnkit_remainder_s \s_quot, \s_rem, \s_numer, s[\s_by+magic.divisor], \s_tmp
.endm

; Sets .Lgcnkit.q to the register in which the quotient takes shape.
.macro .gcnkit_start_division file, quot, numer, s_by, dwords, tmp
  .gcnkit_check \file, 1, \quot, \numer
  .gcnkit_check s, \dwords, \s_by
  .gcnkit_work_in .Lgcnkit.q, \file, \quot, \numer, \tmp
.endm

; Sets .Lgcnkit.r to the register in which the remainder takes shape.
.macro .gcnkit_start_remainder file, quot, rem, numer, tmp
  .gcnkit_check \file, 1, \rem
  .gcnkit_check_apart \quot, 1, \numer, 1
  .gcnkit_check_apart \quot, 1, \rem, 1
  .gcnkit_work_in .Lgcnkit.r, \file, \rem, \numer, \tmp
.endm

.macro .gcnkit_remainder_v v_quot, v_rem, v_numer, divisor, v_tmp
  .gcnkit_start_remainder v, \v_quot, \v_rem, \v_numer, \v_tmp
  v_mul_lo_u32 v[.Lgcnkit.r], \divisor, v[\v_quot]
  sub_u32 v[\v_rem], v[\v_numer], v[.Lgcnkit.r]
.endm

.macro .gcnkit_remainder_s s_quot, s_rem, s_numer, divisor, s_tmp
  .gcnkit_start_remainder s, \s_quot, \s_rem, \s_numer, \s_tmp
  .gcnkit_scalar s_mul_i32, .Lgcnkit.r, \divisor, s[\s_quot]
  .gcnkit_scalar s_sub_u32, \s_rem, s[\s_numer], s[.Lgcnkit.r]
.endm
