; SDWA picks a byte or half of each operand, with no shifts or masks: two signed byte products, packed as halves.
; needs: sdwa
.include "idiom.inc"

.idiom sdwa_bytes, in="a, b", out=products
  v_mul_i32_i24_sdwa v[products], sext(v[a]), sext(v[b]) dst_sel:WORD_0 dst_unused:UNUSED_PAD src0_sel:BYTE_0 src1_sel:BYTE_1
  .if hazard_late_forwarding
    s_nop 0  ; after a write to part of a register, before the next instruction keeps the rest of it
  .endif
  v_mul_i32_i24_sdwa v[products], sext(v[a]), sext(v[b]) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_2 src1_sel:BYTE_3
.end_idiom products
