; The gcnkit macro library. docs/macros.md is its reference, generated from the comments that start with two semicolons.
.ifndef .Lgcnkit.included
.set .Lgcnkit.included, 1

.include "targets.inc"

.set wave_size, 64
.if has_wave32
  .set wave_size, 32
  .ifdef gcnkit_wave64
    .if gcnkit_wave64
      .set wave_size, 64
    .endif
  .endif
.endif
.set mask_last, wave_size / 32 - 1

.include "internal.inc"
.include "kernel.inc"
.include "arguments.inc"
.include "registers.inc"
.include "descriptor.inc"
.include "ids.inc"
.include "waits.inc"
.include "hazards.inc"
.include "arithmetic.inc"
.include "lanes.inc"
.include "memory.inc"
.include "divide.inc"
.include "divide64.inc"
.include "divide_unaided.inc"

.endif
