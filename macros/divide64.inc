;;; Magic division, 64 bits
;;; As the 32-bit macros, with register pairs and a `MagicU64`. The quotient is the high half of the 128-bit
;;; `numerator * multiplier + addend`, shifted right.

.set magic64.divisor, 0
.set magic64.multiplier, 2
.set magic64.addend, 4
.set magic64.shift, 6

;; `v_quot = v_numer / divisor`.
;; Clobbers: the four VGPRs `v_tmp`; VCC.
;; Range: every 64-bit numerator; divisors 1 to 2^64 - 1.
.macro magic_div_u64_v v_quot:req, v_numer:req, s_by:req, v_tmp
  .gcnkit_check v, 2, \v_quot, \v_numer
  .gcnkit_check s, 8, \s_by
  .gcnkit_borrow .Lgcnkit.x, v, 4, \v_tmp
  .set .Lgcnkit.y, .Lgcnkit.x + 2
  .set .Lgcnkit.m, \s_by + magic64.multiplier
  v_mov_b32 v[.Lgcnkit.x], s[\s_by+magic64.addend]
  v_mov_b32 v[.Lgcnkit.x+1], 0
  mad_u64_u32 .Lgcnkit.y, v[\v_numer], s[.Lgcnkit.m], v[.Lgcnkit.x:.Lgcnkit.x+1]
  .gcnkit_carry_out_ready add, v[.Lgcnkit.x], s[\s_by+magic64.addend+1], v[.Lgcnkit.y+1]
  select v[.Lgcnkit.x+1], 1, 0
  ; A product of two words plus two more words just fits in 64 bits; adding the other middle product can carry.
  mad_u64_u32 .Lgcnkit.y, v[\v_numer], s[.Lgcnkit.m+1], v[.Lgcnkit.x:.Lgcnkit.x+1]
  .gcnkit_with_masks .gcnkit_mad_with_carry, .Lgcnkit.x, v[\v_numer+1], s[.Lgcnkit.m], .Lgcnkit.y
  v_mov_b32 v[.Lgcnkit.y], v[.Lgcnkit.x+1]
  mask_ready vcc, gap=1
  select v[.Lgcnkit.y+1], 1, 0
  mad_u64_u32 .Lgcnkit.x, v[\v_numer+1], s[.Lgcnkit.m+1], v[.Lgcnkit.y:.Lgcnkit.y+1]
  v_lshrrev_b64 v[\v_quot:\v_quot+1], s[\s_by+magic64.shift], v[.Lgcnkit.x:.Lgcnkit.x+1]
.endm

;; `magic_div_u64_v`, and the remainder.
;; Clobbers: the four VGPRs `v_tmp`; VCC.
;; Range: as `magic_div_u64_v`.
.macro magic_divrem_u64_v v_quot:req, v_rem:req, v_numer:req, s_by:req, v_tmp
  .gcnkit_check_apart \v_quot, 2, \v_numer, 2
  .gcnkit_check_apart \v_quot, 2, \v_rem, 2
  magic_div_u64_v \v_quot, \v_numer, \s_by, \v_tmp
  mad_u64_u32 .Lgcnkit.x, v[\v_quot], s[\s_by+magic64.divisor], 0
  .irp word, 0, 1
    v_mul_lo_u32 v[.Lgcnkit.y], v[\v_quot+\word], s[\s_by+magic64.divisor+1-\word]
    add_u32 v[.Lgcnkit.x+1], v[.Lgcnkit.x+1], v[.Lgcnkit.y]
  .endr
  sub_u64_v \v_rem, \v_numer, .Lgcnkit.x
.endm

;; `s_quot = s_numer / divisor`.
;; Clobbers: SCC; the six SGPRs `s_tmp`; on gfx803, `v_tmp` and VCC.
;; Range: as `magic_div_u64_v`.
.macro magic_div_u64_s s_quot:req, s_numer:req, s_by:req, s_tmp, v_tmp
  .gcnkit_check s, 2, \s_quot, \s_numer
  .gcnkit_check s, 8, \s_by
  .gcnkit_borrow .Lgcnkit.x, s, 6, \s_tmp
  .set .Lgcnkit.y, .Lgcnkit.x + 2
  .set .Lgcnkit.z, .Lgcnkit.x + 4
  .set .Lgcnkit.m, \s_by + magic64.multiplier
  ; Long multiplication. Each step is a product plus one or two words, so none overflows its pair.
  .gcnkit_multiply_add .Lgcnkit.x, \s_numer, .Lgcnkit.m, \v_tmp, \s_by+magic64.addend
  .gcnkit_multiply_add .Lgcnkit.y, \s_numer, .Lgcnkit.m+1, \v_tmp, \s_by+magic64.addend+1, .Lgcnkit.x+1
  .gcnkit_multiply_add .Lgcnkit.z, \s_numer+1, .Lgcnkit.m, \v_tmp, .Lgcnkit.y
  .gcnkit_multiply_add .Lgcnkit.x, \s_numer+1, .Lgcnkit.m+1, \v_tmp, .Lgcnkit.y+1, .Lgcnkit.z+1
  s_lshr_b64 s[\s_quot:\s_quot+1], s[.Lgcnkit.x:.Lgcnkit.x+1], s[\s_by+magic64.shift]
  .gcnkit_scalar_wrote \s_quot, 2
.endm

;; `magic_div_u64_s`, and the remainder.
;; Clobbers: SCC; the six SGPRs `s_tmp`; on gfx803, `v_tmp` and VCC.
;; Range: as `magic_div_u64_v`.
.macro magic_divrem_u64_s s_quot:req, s_rem:req, s_numer:req, s_by:req, s_tmp, v_tmp
  .gcnkit_check_apart \s_quot, 2, \s_numer, 2
  .gcnkit_check_apart \s_quot, 2, \s_rem, 2
  magic_div_u64_s \s_quot, \s_numer, \s_by, \s_tmp, \v_tmp
  .gcnkit_multiply_add .Lgcnkit.x, \s_quot, \s_by+magic64.divisor, \v_tmp
  .irp word, 0, 1
    .gcnkit_scalar s_mul_i32, .Lgcnkit.y, s[\s_quot+\word], s[\s_by+magic64.divisor+1-\word]
    .gcnkit_scalar s_add_u32, .Lgcnkit.x+1, s[.Lgcnkit.x+1], s[.Lgcnkit.y]
  .endr
  sub_u64_s \s_rem, \s_numer, .Lgcnkit.x
.endm

.macro .gcnkit_mad_with_carry vcc, exec, bits, v_dst, a, b, v_addend
  v_mad_u64_u32 v[\v_dst:\v_dst+1], \vcc, \a, \b, v[\v_addend:\v_addend+1]
.endm

; Sets the pair `s_dst` to s_a * s_b plus each of `s_words`.
.macro .gcnkit_multiply_add s_dst, s_a, s_b, v_tmp, s_words:vararg
  s_mul_i32 s[\s_dst], s[\s_a], s[\s_b]
  mul_hi_u32_s \s_dst+1, s[\s_a], s[\s_b], \v_tmp
  .ifnb \s_words
    .irp s_word, \s_words
      pointer_add_s \s_dst, \s_dst, s[\s_word]
    .endr
  .endif
.endm
