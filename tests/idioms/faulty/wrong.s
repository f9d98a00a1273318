.include "gcnkit.inc"

.kernel stores_nothing
  .arg out, uint*
.body
.end_kernel
