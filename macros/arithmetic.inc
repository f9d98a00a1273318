;;; Integer arithmetic
;;; The instructions whose names or operands differ by target, and 64-bit arithmetic. A 64-bit value is a register pair,
;;; low word first.

;; `dst = a + b` in each lane. `b` is a VGPR unless `a` is a VGPR or a small constant.
;; Clobbers: VCC on gfx803.
.macro add_u32 dst:req, a:req, b:req, modifier
  .gcnkit_carryless add, \dst, \a, \b, \modifier
.endm

;; `dst = a - b` in each lane.
;; Clobbers: VCC on gfx803.
.macro sub_u32 dst:req, a:req, b:req, modifier
  .gcnkit_carryless sub, \dst, \a, \b, \modifier
.endm

;; `dst = a + b`, with the carry out in VCC.
;; Clobbers: VCC.
.macro add_carry_out dst:req, a:req, b:req
  .gcnkit_with_masks .gcnkit_carry_out, add, \dst, \a, \b
  .gcnkit_for_neighbours mask_ready vcc
.endm

;; `dst = a - b`, with the borrow out in VCC.
;; Clobbers: VCC.
.macro sub_borrow_out dst:req, a:req, b:req
  .gcnkit_with_masks .gcnkit_carry_out, sub, \dst, \a, \b
  .gcnkit_for_neighbours mask_ready vcc
.endm

;; `dst = a + b + VCC`, with the carry out in VCC; put `mask_ready` before an instruction that reads that.
;; Clobbers: VCC.
;; Range: before RDNA, `a` and `b` are VGPRs or small constants, since VCC is the one scalar operand allowed.
.macro add_carry_in dst:req, a:req, b:req
  .gcnkit_with_masks .gcnkit_carry_in, add, addc, \dst, \a, \b
.endm

;; `dst = a - b - VCC`, with the borrow out in VCC; otherwise as `add_carry_in`.
;; Clobbers: VCC.
.macro sub_borrow_in dst:req, a:req, b:req
  .gcnkit_with_masks .gcnkit_carry_in, sub, subb, \dst, \a, \b
.endm

;; Sets the pair `v_dst` to `a * b + addend`, of unsigned 32-bit `a` and `b` and a 64-bit `addend`.
;; Clobbers: VCC before RDNA.
;; Range: `v_dst` shares no register with a source, which RDNA 3 would corrupt.
.macro mad_u64_u32 v_dst:req, a:req, b:req, addend:req
  .gcnkit_check v, 2, \v_dst
  .gcnkit_check_operands \a, \b, \addend
  .gcnkit_end_clause
  .if has_wave32
    v_mad_u64_u32 v[\v_dst:\v_dst+1], null, \a, \b, \addend
  .else
    v_mad_u64_u32 v[\v_dst:\v_dst+1], vcc, \a, \b, \addend
  .endif
.endm

;; `v_dst = v_a + v_b`, in 64 bits.
;; Clobbers: VCC.
.macro add_u64_v v_dst:req, v_a:req, v_b:req
  .gcnkit_check v, 2, \v_dst, \v_a, \v_b
  .gcnkit_carry_out_ready add, v[\v_dst], v[\v_a], v[\v_b]
  add_carry_in v[\v_dst+1], v[\v_a+1], v[\v_b+1]
.endm

;; `v_dst = v_a - v_b`, in 64 bits.
;; Clobbers: VCC.
.macro sub_u64_v v_dst:req, v_a:req, v_b:req
  .gcnkit_check v, 2, \v_dst, \v_a, \v_b
  .gcnkit_carry_out_ready sub, v[\v_dst], v[\v_a], v[\v_b]
  sub_borrow_in v[\v_dst+1], v[\v_a+1], v[\v_b+1]
.endm

;; `s_dst = s_a + s_b`, in 64 bits.
;; Clobbers: SCC.
.macro add_u64_s s_dst:req, s_a:req, s_b:req
  .gcnkit_check s, 2, \s_dst, \s_a, \s_b
  s_add_u32 s[\s_dst], s[\s_a], s[\s_b]
  s_addc_u32 s[\s_dst+1], s[\s_a+1], s[\s_b+1]
  .gcnkit_scalar_wrote \s_dst, 2
.endm

;; `s_dst = s_a - s_b`, in 64 bits.
;; Clobbers: SCC.
.macro sub_u64_s s_dst:req, s_a:req, s_b:req
  .gcnkit_check s, 2, \s_dst, \s_a, \s_b
  s_sub_u32 s[\s_dst], s[\s_a], s[\s_b]
  s_subb_u32 s[\s_dst+1], s[\s_a+1], s[\s_b+1]
  .gcnkit_scalar_wrote \s_dst, 2
.endm

;; Sets `s_dst` to the high word of the unsigned product of the scalars `a` and `b`. gfx803 has no such scalar
;; instruction and borrows lane 0 of a VGPR, whatever EXEC is.
;; Clobbers: on gfx803, `v_tmp` and VCC.
.macro mul_hi_u32_s s_dst:req, a:req, b:req, v_tmp
  .gcnkit_mul_hi u32, \s_dst, \a, \b, \v_tmp
.endm

;; As `mul_hi_u32_s`, for signed values.
;; Clobbers: on gfx803, `v_tmp` and VCC.
.macro mul_hi_i32_s s_dst:req, a:req, b:req, v_tmp
  .gcnkit_mul_hi i32, \s_dst, \a, \b, \v_tmp
.endm

;; Sets the pair `v_dst` to the pointer `s_base` plus `v_index * scale`, in 64 bits.
;; Clobbers: VCC before RDNA.
;; Range: the index is unsigned; `scale` is a constant from 1 to 2^32 - 1; `v_index` is not part of `v_dst`.
.macro pointer_add_v v_dst:req, s_base:req, v_index:req, scale=1
  .gcnkit_check s, 2, \s_base
  .gcnkit_check v, 1, \v_index
  .gcnkit_check_apart \v_dst, 2, \v_index, 1
  .gcnkit_check_scale \scale
  .if (\scale) <= 64 || has_wave32
    mad_u64_u32 \v_dst, v[\v_index], \scale, s[\s_base:\s_base+1]
  .else
    v_mov_b32 v[\v_dst], \scale
    mad_u64_u32 \v_dst, v[\v_index], v[\v_dst], s[\s_base:\s_base+1]
  .endif
.endm

;; Sets the pair `s_dst` to the pointer `s_base` plus `index * scale`, in 64 bits. `index` is an SGPR or a constant.
;; Clobbers: SCC; the pair `s_tmp` if `scale` is above 1; on gfx803, `v_tmp` and VCC if it is no power of two.
;; Range: the index is unsigned; `scale` is a constant from 1 to 2^32 - 1.
.macro pointer_add_s s_dst:req, s_base:req, index:req, scale=1, s_tmp, v_tmp
  .gcnkit_check s, 2, \s_dst, \s_base
  .gcnkit_check_operands \index
  .gcnkit_check_scale \scale
  .if (\scale) == 1
    s_add_u32 s[\s_dst], s[\s_base], \index
    s_addc_u32 s[\s_dst+1], s[\s_base+1], 0
    .gcnkit_scalar_wrote \s_dst, 2
    .exitm
  .endif
  .gcnkit_borrow .Lgcnkit.bytes, s, 2, \s_tmp
  .if (\scale) & ((\scale) - 1)
    .gcnkit_scalar s_mov_b32, .Lgcnkit.bytes, \scale
    mul_hi_u32_s .Lgcnkit.bytes+1, \index, s[.Lgcnkit.bytes], \v_tmp
    .gcnkit_scalar s_mul_i32, .Lgcnkit.bytes, \index, s[.Lgcnkit.bytes]
  .else
    .gcnkit_log2 .Lgcnkit.log, \scale
    s_lshr_b32 s[.Lgcnkit.bytes+1], \index, 32 - .Lgcnkit.log
    s_lshl_b32 s[.Lgcnkit.bytes], \index, .Lgcnkit.log
    .gcnkit_scalar_wrote .Lgcnkit.bytes, 2
  .endif
  add_u64_s \s_dst, \s_base, .Lgcnkit.bytes
.endm

.macro .gcnkit_check_scale scale
  .gcnkit_check_operands \scale
  .gcnkit_require "(\scale) >= 1 && (\scale) <= 0xffffffff", "the size of an element is from 1 to 2^32 - 1 bytes, not \scale"
.endm

.macro .gcnkit_carryless op, dst, a, b, modifier
  .gcnkit_check_operands \dst, \a, \b
  .gcnkit_end_clause
  .if target_generation >= 10
    v_\op\()_nc_u32 \dst, \a, \b \modifier
  .elseif has_carryless_add
    v_\op\()_u32 \dst, \a, \b \modifier
  .else
    v_\op\()_u32 \dst, vcc, \a, \b \modifier
  .endif
.endm

.macro .gcnkit_carry_out vcc, exec, bits, op, dst, a, b
  .gcnkit_check_operands \dst, \a, \b
  .if has_carryless_add
    v_\op\()_co_u32 \dst, \vcc, \a, \b
  .else
    v_\op\()_u32 \dst, \vcc, \a, \b
  .endif
.endm

; For a carry that the same macro goes on to read, `gap` instructions later.
.macro .gcnkit_carry_out_ready op, dst, a, b, gap=0
  .gcnkit_with_masks .gcnkit_carry_out, \op, \dst, \a, \b
  .gcnkit_mask_ready .Lgcnkit.vcc_pair, \gap
.endm

.macro .gcnkit_carry_in vcc, exec, bits, op, gcn_op, dst, a, b
  .gcnkit_check_operands \dst, \a, \b
  .if target_generation >= 10
    v_\op\()_co_ci_u32 \dst, \vcc, \a, \b, \vcc
    .gcnkit_mask_written
    .gcnkit_vector_read .Lgcnkit.vcc, as_mask=1
  .elseif has_carryless_add
    v_\gcn_op\()_co_u32 \dst, \vcc, \a, \b, \vcc
  .else
    v_\gcn_op\()_u32 \dst, \vcc, \a, \b, \vcc
  .endif
.endm

; After a vector instruction writes VCC, which no vector instruction of the macro will read.
.macro .gcnkit_mask_written
  .if hazard_wave64_masks
    .gcnkit_for_neighbours mask_ready vcc
  .endif
.endm

.macro .gcnkit_mul_hi type, s_dst, a, b, v_tmp
  .gcnkit_check s, 1, \s_dst
  .gcnkit_check_operands \a, \b
  .if has_scalar_mul_high
    .gcnkit_scalar s_mul_hi_\type, \s_dst, \a, \b
    .exitm
  .endif
  .gcnkit_borrow .Lgcnkit.product, v, 1, \v_tmp
  s_mov_b64 vcc, exec
  s_mov_b64 exec, 1
  v_mov_b32 v[.Lgcnkit.product], \a
  s_mov_b32 s[\s_dst], \b
  v_mul_hi_\type v[.Lgcnkit.product], s[\s_dst], v[.Lgcnkit.product]
  v_readfirstlane_b32 s[\s_dst], v[.Lgcnkit.product]
  s_mov_b64 exec, vcc
  .gcnkit_for_neighbours s_nop 3  ; with the move, the five wait states before a memory instruction may read the result
.endm
