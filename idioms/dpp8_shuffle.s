; Any fixed shuffle within eight lanes: here the bit reversal of an 8-point FFT. Each number names a lane's source.
; needs: dpp8
.include "idiom.inc"

.idiom dpp8_shuffle, in=value, out=shuffled
  v_mov_b32_dpp v[shuffled], v[value] dpp8:[0,4,2,6,1,5,3,7]
.end_idiom shuffled
