; RDNA's DPP stays within a row of 16. v_permlanex16 reads the other row of each 32 lanes, here rotated by one.
; needs: permlane16
.include "idiom.inc"

.idiom permlane_cross_rows, in=value, out=other
  .sgpr low, high  ; a hex digit for each lane of a row, which names its source
  s_mov_b32 s[low], 0x87654321
  salu s_mov_b32 s[high], 0x0fedcba9
  v_permlanex16_b32 v[other], v[value], s[low], s[high]
.end_idiom other
