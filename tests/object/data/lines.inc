.ifndef defined_once
.macro included
  s_nop 0
.endm
.endif
  s_nop 0
  inner 0
.set defined_once, 1
