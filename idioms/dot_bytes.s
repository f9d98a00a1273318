; Four byte products and an accumulation in one instruction.
; needs: dot_products
.include "idiom.inc"

.idiom dot_bytes, in="a, b, c", out=dot
  v_dot4_u32_u8 v[dot], v[a], v[b], v[c]
  .if has_unified_vgpr_file
    s_nop 2  ; from CDNA 2 on, before any other kind of instruction reads the result
  .endif
.end_idiom dot
