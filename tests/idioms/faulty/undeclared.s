; It uses packed math, and does not say so.
.include "gcnkit.inc"

.kernel undeclared
.body
  v_pk_add_u16 v0, v0, v0
.end_kernel
