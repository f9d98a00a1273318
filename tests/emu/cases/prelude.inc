; One spelling for all targets. The arguments are pointers: to the second page of a buffer of four, to its
; first, to a buffer of 4 bytes, and to a freed one.
GENERATION = .amdgcn.gfx_generation_number

; v99 = 4 * the work-item's id, v[100:101] = its dword in the buffer, s88 = the group's id, s89 = the wave's.
.macro start arguments=s[0:1], group=s2
  s_load_dwordx2 s[90:91], \arguments, 0
  s_mov_b32 m0, -1
  .if GENERATION >= 12
    s_mov_b32 s88, ttmp9
  .else
    s_mov_b32 s88, \group
  .endif
  v_readfirstlane_b32 s89, v0
  s_lshr_b32 s89, s89, 5 + WAVE / 64
  v_lshlrev_b32 v99, 2, v0
  s_waitcnt lgkmcnt(0)
  v_or_b32 v100, s90, v99
  v_mov_b32 v101, s91
.endm

.macro start_with_scratch
  .if ARCHITECTED
    start
  .else
    start s[4:5], s6
  .endif
.endm

.macro out value
  flat_store_dword v[100:101], \value
.endm

.macro lanes low, high=0
  s_mov_b32 exec_lo, \low
  .if WAVE == 64
    s_mov_b32 exec_hi, \high
  .endif
.endm

; s_OP_b32 or s_OP_b64 on lane masks, given by the number of their first register.
.macro masks op, to, a, b
  .if WAVE == 64
    s_\op\()_b64 s[\to:\to+1], s[\a:\a+1], s[\b:\b+1]
  .else
    s_\op\()_b32 s[\to], s[\a], s[\b]
  .endif
.endm

.macro only_in_wave wave, otherwise
  s_cmp_lg_u32 s89, \wave
  s_cbranch_scc1 \otherwise
.endm

.macro wait_lds count=0
  .if GENERATION >= 12
    s_wait_dscnt \count
  .else
    s_waitcnt lgkmcnt(\count)
  .endif
.endm

.macro bare_barrier
  .if GENERATION >= 12
    s_barrier_signal -1
    s_barrier_wait -1
  .else
    s_barrier
  .endif
.endm

.macro barrier
  wait_lds
  bare_barrier
.endm

.macro private op, value, offset, address=off
  .if !ARCHITECTED
    .ifc \address,off
      buffer_\op \value, off, s[0:3], 0 offset:\offset
    .else
      buffer_\op \value, \address, s[0:3], 0 offen offset:\offset
    .endif
  .else
    .irp store, store_byte, store_dword, store_dwordx2
      .ifc \op,\store
        scratch_\op \address, \value, off offset:\offset
      .endif
    .endr
    .irp load, load_ubyte, load_dword, load_dwordx2
      .ifc \op,\load
        scratch_\op \value, \address, off offset:\offset
      .endif
    .endr
  .endif
.endm

; s[8:11] describes the buffer.
.macro resource bytes, last=RAW
  s_mov_b64 s[8:9], s[90:91]
  s_mov_b32 s10, \bytes
  s_mov_b32 s11, \last
  s_mov_b32 s12, 0
.endm
