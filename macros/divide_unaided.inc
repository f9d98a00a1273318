;;; Division with no help from the host
;;; By a constant known when the kernel is assembled, or by a different divisor in each lane. The rules for sharing
;;; registers are those of magic division.

;; `v_quot = v_numer / divisor`, for a constant `divisor`. A power of two is one shift.
;; Clobbers: `v_tmp`; VCC on gfx803.
;; Range: every 32-bit numerator; divisors 1 to 2^32 - 1.
.macro const_div_u32_v v_quot:req, v_numer:req, divisor:req, v_tmp
  .gcnkit_check v, 1, \v_quot, \v_numer
  .gcnkit_plan_division \divisor
  .set .Lgcnkit.q, \v_numer
  .if .Lgcnkit.increment
    add_u32 v[\v_quot], 1, v[\v_numer], clamp
    .set .Lgcnkit.q, \v_quot
  .endif
  .if .Lgcnkit.multiplier
    .gcnkit_multiply_by v_mul_hi_u32, \v_quot, .Lgcnkit.q, .Lgcnkit.multiplier, \v_tmp
    .set .Lgcnkit.q, \v_quot
  .endif
  v_lshrrev_b32 v[\v_quot], .Lgcnkit.shift, v[.Lgcnkit.q]
.endm

;; `const_div_u32_v`, and the remainder.
;; Clobbers: `v_tmp`; VCC on gfx803.
;; Range: as `const_div_u32_v`.
.macro const_divrem_u32_v v_quot:req, v_rem:req, v_numer:req, divisor:req, v_tmp
  const_div_u32_v \v_quot, \v_numer, \divisor, \v_tmp
  .gcnkit_start_remainder v, \v_quot, \v_rem, \v_numer, \v_tmp
  .if .Lgcnkit.multiplier
    .gcnkit_multiply_by v_mul_lo_u32, .Lgcnkit.r, \v_quot, \divisor
    sub_u32 v[\v_rem], v[\v_numer], v[.Lgcnkit.r]
  .else
    v_and_b32 v[\v_rem], (\divisor) - 1, v[\v_numer]
  .endif
.endm

;; `s_quot = s_numer / divisor`, for a constant `divisor`.
;; Clobbers: SCC; on gfx803, `v_tmp` and VCC.
;; Range: as `const_div_u32_v`.
.macro const_div_u32_s s_quot:req, s_numer:req, divisor:req, v_tmp
  .gcnkit_check s, 1, \s_quot, \s_numer
  .gcnkit_plan_division \divisor
  .set .Lgcnkit.q, \s_numer
  .if .Lgcnkit.increment
    .gcnkit_scalar s_min_u32, \s_quot, s[\s_numer], -2
    .gcnkit_scalar s_add_u32, \s_quot, s[\s_quot], 1
    .set .Lgcnkit.q, \s_quot
  .endif
  .if .Lgcnkit.multiplier
    mul_hi_u32_s \s_quot, s[.Lgcnkit.q], .Lgcnkit.multiplier, \v_tmp
    .set .Lgcnkit.q, \s_quot
  .endif
  .gcnkit_scalar s_lshr_b32, \s_quot, s[.Lgcnkit.q], .Lgcnkit.shift
.endm

;; `const_div_u32_s`, and the remainder.
;; Clobbers: SCC; `s_tmp` if `s_rem` is `s_numer`; on gfx803, `v_tmp` and VCC.
;; Range: as `const_div_u32_v`.
.macro const_divrem_u32_s s_quot:req, s_rem:req, s_numer:req, divisor:req, s_tmp, v_tmp
  const_div_u32_s \s_quot, \s_numer, \divisor, \v_tmp
  .gcnkit_remainder_s \s_quot, \s_rem, \s_numer, \divisor, \s_tmp
.endm

;; `v_quot = v_numer / v_divisor`, with a divisor for each lane.
;; Clobbers: the pair `v_tmp`; VCC.
;; Range: every 32-bit numerator; divisors 1 to 2^32 - 1 (0 gives an arbitrary value). `v_quot` is not `v_divisor`.
.macro lane_div_u32_v v_quot:req, v_numer:req, v_divisor:req, v_tmp
  .gcnkit_divide_roughly \v_quot, \v_numer, \v_divisor, \v_tmp
  .gcnkit_correct_quotient \v_quot, .Lgcnkit.r, .Lgcnkit.q, \v_divisor, \v_quot
  .gcnkit_with_masks .gcnkit_compare, ge_u32, v[.Lgcnkit.r], v[\v_divisor]
  mask_ready vcc
  add_carry_in v[\v_quot], 0, v[\v_quot]
.endm

;; `lane_div_u32_v`, and the remainder.
;; Clobbers: the pair `v_tmp`; VCC.
;; Range: as `lane_div_u32_v`.
.macro lane_divrem_u32_v v_quot:req, v_rem:req, v_numer:req, v_divisor:req, v_tmp
  .gcnkit_check v, 1, \v_rem
  .gcnkit_check_apart \v_quot, 1, \v_rem, 1
  .gcnkit_divide_roughly \v_quot, \v_numer, \v_divisor, \v_tmp
  .gcnkit_correct_quotient \v_quot, .Lgcnkit.r, .Lgcnkit.q, \v_divisor, \v_quot
  .gcnkit_correct_quotient \v_quot, \v_rem, \v_quot, \v_divisor, .Lgcnkit.q
.endm

; Sets the multiplier (0 for a power of two), increment and shift, as MagicU32 would. There the addend adds 1 to the
; numerator; here that sum saturates, which is exact since no factor of 2^32 - 1 needs the increment.
.macro .gcnkit_plan_division divisor
  .gcnkit_check_operands \divisor
  .if (\divisor) < 1 || (\divisor) > 0xffffffff
    .error "a constant divisor is from 1 to 2^32 - 1, not \divisor"
    .end
  .endif
  .gcnkit_log2 .Lgcnkit.shift, \divisor
  .set .Lgcnkit.multiplier, 0
  .set .Lgcnkit.increment, 0
  .if (\divisor) & ((\divisor) - 1)
    ; 2^(32 + shift) / divisor in two steps, since the assembler's integers are signed.
    .set .Lgcnkit.rest, ((1 << (31 + .Lgcnkit.shift)) % (\divisor)) * 2
    .set .Lgcnkit.multiplier, ((1 << (31 + .Lgcnkit.shift)) / (\divisor)) * 2 + .Lgcnkit.rest / (\divisor)
    .if (\divisor) - .Lgcnkit.rest % (\divisor) <= (1 << .Lgcnkit.shift)
      .set .Lgcnkit.multiplier, .Lgcnkit.multiplier + 1
    .else
      .set .Lgcnkit.increment, 1
    .endif
  .endif
.endm

; Before RDNA a multiply takes no literal, so a large constant goes through a VGPR.
.macro .gcnkit_multiply_by multiply, v_dst, v_src, constant, v_tmp
  .if has_wave32 || (\constant) <= 64
    \multiply v[\v_dst], \constant, v[\v_src]
  .else
    .gcnkit_work_in .Lgcnkit.factor, v, \v_dst, \v_src, \v_tmp
    v_mov_b32 v[.Lgcnkit.factor], \constant
    \multiply v[\v_dst], v[.Lgcnkit.factor], v[\v_src]
  .endif
.endm

; Leaves a quotient at most 2 too small in .Lgcnkit.q, and its remainder in .Lgcnkit.r. The reciprocal is a float estimate,
; scaled to stay below 2^32 / divisor, and improved by one Newton step.
.macro .gcnkit_divide_roughly v_quot, v_numer, v_divisor, v_tmp
  .gcnkit_check v, 1, \v_quot, \v_numer, \v_divisor
  .gcnkit_check_apart \v_quot, 1, \v_divisor, 1
  .gcnkit_borrow .Lgcnkit.q, v, 2, \v_tmp
  .set .Lgcnkit.r, .Lgcnkit.q + 1
  v_cvt_f32_u32 v[.Lgcnkit.q], v[\v_divisor]
  v_rcp_iflag_f32 v[.Lgcnkit.q], v[.Lgcnkit.q]
  sub_u32 v[.Lgcnkit.r], 0, v[\v_divisor]
  .if hazard_transcendental_use  ; elsewhere the subtraction is pause enough
    transcendental_ready
  .endif
  v_mul_f32 v[.Lgcnkit.q], 0x4f7ffffe, v[.Lgcnkit.q]
  v_cvt_u32_f32 v[.Lgcnkit.q], v[.Lgcnkit.q]
  v_mul_lo_u32 v[.Lgcnkit.r], v[.Lgcnkit.r], v[.Lgcnkit.q]
  v_mul_hi_u32 v[.Lgcnkit.r], v[.Lgcnkit.r], v[.Lgcnkit.q]
  add_u32 v[.Lgcnkit.q], v[.Lgcnkit.q], v[.Lgcnkit.r]
  v_mul_hi_u32 v[.Lgcnkit.q], v[.Lgcnkit.q], v[\v_numer]
  v_mul_lo_u32 v[.Lgcnkit.r], v[.Lgcnkit.q], v[\v_divisor]
  sub_u32 v[.Lgcnkit.r], v[\v_numer], v[.Lgcnkit.r]
.endm

; Adds 1 to the quotient unless the remainder is below the divisor. A difference that wrapped is the larger of the two.
.macro .gcnkit_correct_quotient v_quot, v_rem, v_estimate, v_divisor, v_difference
  .gcnkit_carry_out_ready sub, v[\v_difference], v[.Lgcnkit.r], v[\v_divisor], gap=1
  v_min_u32 v[\v_rem], v[.Lgcnkit.r], v[\v_difference]
  sub_borrow_in v[\v_quot], v[\v_estimate], -1
.endm
