; The frame around an idiom that works lane by lane: one group of 256 work-items, with a dword of each array for each.
.include "gcnkit.inc"

; Opens the kernel `name`. Each name in `in` and then in `out` becomes a pointer argument, array_NAME, and a VGPR, NAME.
; The VGPRs of `in` are loaded. `offset` is 4 * local_id_x, and `shared` is the address of `lds` bytes of LDS.
.macro .idiom name:req, in:req, out:req, lds=0
  .kernel \name
  .group_size 256
  .irp value, \in
    .arg array_\value, void*, const
  .endr
  .irp value, \out
    .arg array_\value, void*
  .endr
  .if \lds
    .lds shared, \lds
  .endif
  .vgpr offset, \in, \out
  .body
  v_lshlrev_b32 v[offset], 2, v[local_id_x]
  .irp value, \in
    global_load dword, \value, offset, array_\value
  .endr
  wait_loads
.endm

; Stores the VGPRs named, and ends the kernel.
.macro .end_idiom out:vararg
  .irp value, \out
    global_store dword, \value, offset, array_\value
  .endr
  .end_kernel
.endm
