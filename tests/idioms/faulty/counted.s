; Two kernels whose counts can be read off the page.
; needs: sdwa, carryless_add
.include "gcnkit.inc"

.kernel three
  .vgprs 8, unused
.body
  s_nop 0
  s_nop 0
.end_kernel

.kernel one
.body
.end_kernel
