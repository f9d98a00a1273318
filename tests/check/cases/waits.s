; rules: wait

; case: a load is read with no wait
  buffer_load_dword v1, off, s[4:7], s2  ; note: "loaded here"
  v_mov_b32 v2, v1  ; error: wait "v1 is read" "fix: s_waitcnt vmcnt(0)." on !gfx1201 ; error: wait "fix: s_wait_loadcnt 0." on gfx1201

; case: a full wait, which gfx12 still takes in its old spelling
  buffer_load_dword v1, off, s[4:7], s2
  s_waitcnt vmcnt(0)
  v_mov_b32 v2, v1

; case: a load is overwritten
  buffer_load_dwordx2 v[2:3], off, s[4:7], s2
  v_mov_b32 v3, 0  ; error: wait "v3 is overwritten"

; case: the register beside a load
  buffer_load_dwordx2 v[2:3], off, s[4:7], s2
  v_mov_b32 v4, v1

; case: a count that is one short
; targets: !gfx1201
  buffer_load_dword v1, off, s[4:7], s2
  buffer_load_dword v2, off, s[4:7], s2  ; note: "s_waitcnt vmcnt(2) on line" "covers only up to the load on line"
  buffer_load_dword v3, off, s[4:7], s2
  s_waitcnt vmcnt(2)
  v_add_f32 v4, v1, v2  ; error: wait "v2 is read" "fix: s_waitcnt vmcnt(1)."

; case: a count that is just enough
; targets: !gfx1201
  buffer_load_dword v1, off, s[4:7], s2
  buffer_load_dword v2, off, s[4:7], s2
  buffer_load_dword v3, off, s[4:7], s2
  s_waitcnt vmcnt(1)
  v_add_f32 v4, v1, v2

; case: one missing wait gives one report
  buffer_load_dword v1, off, s[4:7], s2
  v_mov_b32 v2, v1  ; error: wait
  v_mov_b32 v3, v1

; case: the wrong counter
; targets: !gfx1201
  ds_read_b32 v1, v0
  s_waitcnt vmcnt(0)
  v_mov_b32 v2, v1  ; error: wait "fix: s_waitcnt lgkmcnt(0)."

; case: two counters at once
; targets: !gfx1201
  buffer_load_dword v1, off, s[4:7], s2  ; note:
  ds_read_b32 v2, v0                    ; note:
  ds_read_b32 v3, v0
  v_add_f32 v4, v1, v2  ; error: wait "fix: s_waitcnt vmcnt(0) lgkmcnt(1)."

; case: a store counts only where it shares the counter
; targets: !gfx1201
  buffer_load_dword v1, off, s[4:7], s2
  buffer_store_dword v0, off, s[4:7], s2
  s_waitcnt vmcnt(1)
  v_mov_b32 v2, v1  ; error: wait "vmcnt(0)" on store_counter

; case: an atomic that returns is a load
; targets: !gfx942 !gfx950 !gfx1201
  buffer_atomic_add v1, off, s[4:7], s2 glc
  v_mov_b32 v2, v1  ; error: wait

; case: an atomic that returns, with sc0
; targets: gfx942 gfx950
  global_atomic_add v1, v0, v2, s[4:5] sc0
  v_mov_b32 v2, v1  ; error: wait

; case: an atomic that does not return leaves its data alone
  buffer_atomic_add v1, off, s[4:7], s2
  v_mov_b32 v1, 0

; case: a swap returns into the first half of its data
; targets: !gfx942 !gfx950 !gfx1201
  buffer_atomic_cmpswap v[2:3], off, s[4:7], s2 glc
  v_mov_b32 v4, v3
  v_mov_b32 v4, v2  ; error: wait

; case: scalar loads finish in any order
; targets: !gfx1201
  s_load_dword s4, s[0:1], 0  ; note: "out of order"
  s_load_dword s5, s[0:1], 4
  s_waitcnt lgkmcnt(1)
  s_mov_b32 s6, s4  ; error: wait "fix: s_waitcnt lgkmcnt(0)."

; case: two scalar loads into one register
  s_load_dword s4, s[0:1], 0
  s_load_dword s4, s[0:1], 4  ; error: wait "overwritten"

; case: a pending scalar load is an address
  s_load_dwordx4 s[4:7], s[0:1], 0
  buffer_load_dword v1, off, s[4:7], s2  ; error: wait "s[4:7] is read"

; case: a pending scalar load is read implicitly
  s_load_dwordx2 vcc, s[0:1], 0
  s_cbranch_vccz 1f  ; error: wait "vcc"
1:

; case: a later scalar load does not push an LDS read through
; targets: !gfx1201
  ds_read_b32 v1, v0
  s_load_dword s4, s[0:1], 0
  s_waitcnt lgkmcnt(1)
  v_mov_b32 v2, v1  ; error: wait "lgkmcnt(0)"

; case: a later LDS access does, whatever scalar loads are in flight
; targets: !gfx1201
  s_load_dword s4, s[0:1], 0
  ds_read_b32 v1, v0
  ds_write_b32 v0, v0
  s_waitcnt lgkmcnt(1)
  v_mov_b32 v2, v1

; case: a permute returns through the LDS counter
  ds_bpermute_b32 v1, v0, v0
  v_mov_b32 v2, v1  ; error: wait

; case: the clock is a scalar load
; targets: gfx803..gfx1030
  s_memtime s[4:5]
  s_mov_b32 s6, s4  ; error: wait

; case: a message that returns
; targets: gfx1100 gfx1201
  s_sendmsg_rtn_b64 s[4:5], sendmsg(MSG_RTN_GET_REALTIME)
  s_mov_b32 s6, s4  ; error: wait

; case: a flat load needs both counters
; targets: !gfx803 !gfx1201
  flat_load_dword v1, v[2:3]
  s_waitcnt vmcnt(0)
  v_mov_b32 v2, v1  ; error: wait "fix: s_waitcnt lgkmcnt(0)."

; case: flat loads are in order only from gfx10
; targets: !gfx1201
  flat_load_dword v1, v[2:3]
  flat_load_dword v4, v[2:3]
  s_waitcnt vmcnt(1) lgkmcnt(1)
  v_mov_b32 v5, v1  ; error: wait "fix: s_waitcnt vmcnt(0) lgkmcnt(0)." on gfx900..gfx950

; case: two loads of one kind into one register land in order before gfx12
  buffer_load_dword v1, off, s[4:7], s2
  buffer_load_dword v1, off, s[4:7], s2 offset:4  ; error: wait "overwritten" on gfx1201
  ds_read_b32 v2, v0
  ds_read_b32 v2, v0 offset:4

; case: the second of them is the one to wait for
; targets: !gfx1201
  buffer_load_dword v1, off, s[4:7], s2
  buffer_load_dword v1, off, s[4:7], s2 offset:4
  s_waitcnt vmcnt(1)
  v_mov_b32 v2, v1  ; error: wait

; case: loads of two kinds into one register
  buffer_load_dword v1, off, s[4:7], s2
  ds_read_b32 v1, v0  ; error: wait "overwritten"

; case: two flat loads into one register
  flat_load_dword v1, v[2:3]
  flat_load_dword v1, v[2:3]  ; error: wait "overwritten" on !gfx803

; case: an accumulator is read
; targets: gfx906..gfx1201
  ds_read_b32 v1, v0
  v_fmac_f32 v1, v0, v0  ; error: wait "v1 is read"

; case: a load into an AGPR
; targets: unified_vgpr_file
  global_load_dword a3, v0, s[4:5]
  v_mov_b32 v1, v3
  v_accvgpr_read_b32 v1, a3  ; error: wait "a3"

; case: the second half of a dual-issue pair
; targets: dual_issue
  ds_load_b32 v5, v0
  v_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v5  ; error: wait "v5"

; case: loads into the two halves of a register
; targets: gfx900..gfx1201
  ds_read_u16_d16 v1, v0
  ds_read_u16_d16_hi v1, v0 offset:2
  v_mov_b32 v2, v1  ; error: wait

; case: on gfx1100, loads into the two halves must land in order
; targets: gfx900..gfx1201
  global_load_short_d16 v1, v0, s[0:1]
  ds_read_u16_d16_hi v1, v0  ; error: wait "overwritten" on gfx1100

; case: only one path waits
  buffer_load_dword v1, off, s[4:7], s2
  s_cbranch_scc1 1f
  s_waitcnt vmcnt(0)
1:
  v_mov_b32 v2, v1  ; error: wait

; case: one path issues fewer loads
; targets: !gfx1201
  buffer_load_dword v1, off, s[4:7], s2
  s_cbranch_scc1 1f
  buffer_load_dword v2, off, s[4:7], s2
1:
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v1  ; error: wait "vmcnt(0)"

; case: loads are pending on the way into a loop
; targets: !gfx1201
  buffer_load_dword v2, off, s[4:7], s2
  buffer_load_dword v1, off, s[4:7], s2  ; note:
1:
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v1  ; error: wait "vmcnt(0)"
  buffer_load_dword v1, off, s[4:7], s2
  buffer_load_dword v2, off, s[4:7], s2
  s_cbranch_scc1 1b

; case: a pipelined loop
; targets: !gfx1201
  buffer_load_dword v1, off, s[4:7], s2
  buffer_load_dword v2, off, s[4:7], s2
1:
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v1
  buffer_load_dword v1, off, s[4:7], s2
  s_waitcnt vmcnt(1)
  v_mov_b32 v3, v2
  buffer_load_dword v2, off, s[4:7], s2
  s_cbranch_scc1 1b

; case: a load comes round a loop
1:
  v_mov_b32 v3, v1  ; error: wait
  buffer_load_dword v1, off, s[4:7], s2
  s_cbranch_scc1 1b

; case: a full counter has let its oldest load finish
  ds_read_b32 v1, v0
  .rept 15
  ds_read_b32 v2, v0
  .endr
  v_mov_b32 v3, v1  ; error: wait "cnt(15)" on gfx1030 gfx1100 ; error: wait "dscnt 15" on gfx1201

; case: a counter that is one short of full
  ds_read_b32 v1, v0
  .rept 14
  ds_read_b32 v2, v0
  .endr
  v_mov_b32 v3, v1  ; error: wait "14"

; case: vmcnt has four bits on gfx803, and six after it
; targets: !gfx1201
  buffer_load_dword v1, off, s[4:7], s2
  .rept 40
  buffer_load_dword v2, off, s[4:7], s2
  .endr
  v_mov_b32 v3, v1  ; error: wait "vmcnt(40)" on !gfx803

; case: a callee reads what its caller loads
; targets: !gfx803
  buffer_load_dword v1, off, s[4:7], s2
  s_call_b64 s[30:31], 1f
  s_endpgm
1:
  v_mov_b32 v2, v1  ; error: wait
  s_setpc_b64 s[30:31]

; case: a callee returns only to its own caller
; targets: !gfx803
  s_call_b64 s[30:31], 1f
  v_mov_b32 v2, v1
  buffer_load_dword v1, off, s[4:7], s2
  s_call_b64 s[30:31], 1f
  v_mov_b32 v2, v1  ; error: wait
  s_endpgm
1:
  s_setpc_b64 s[30:31]

; case: an unknown callee waits for everything
  buffer_load_dword v1, off, s[4:7], s2
  s_swappc_b64 s[30:31], s[8:9]
  v_mov_b32 v2, v1

; case: a single counter's own instruction
; targets: gfx1030 gfx1100
  buffer_load_dword v1, off, s[4:7], s2
  ds_read_b32 v2, v0
  s_waitcnt_vscnt null, 0
  s_waitcnt_lgkmcnt null, 0
  v_mov_b32 v3, v2
  v_mov_b32 v3, v1  ; error: wait

; case: gfx12 counts scalar loads apart from LDS
; targets: gfx1201
  s_load_b32 s4, s[0:1], 0
  ds_load_b32 v1, v0
  s_wait_dscnt 0
  v_add_f32 v2, s4, v1  ; error: wait "s4" "fix: s_wait_kmcnt 0."

; case: gfx12's pair of counts
; targets: gfx1201
  global_load_b32 v1, v0, s[4:5]
  global_load_b32 v2, v0, s[4:5]
  ds_load_b32 v3, v0
  s_wait_loadcnt_dscnt 0x100
  v_add_f32 v4, v1, v3
  v_mov_b32 v4, v2  ; error: wait "fix: s_wait_loadcnt 0."

; case: on gfx12 an invalidate counts as a load, and a store does not
; targets: gfx1201
  global_load_b32 v1, v0, s[4:5]
  global_inv
  global_store_b32 v0, v0, s[4:5]
  v_mov_b32 v2, v1  ; error: wait "fix: s_wait_loadcnt 1."

; case: gfx12's atomic that returns
; targets: gfx1201
  global_atomic_add_u32 v1, v0, v2, s[4:5] th:TH_ATOMIC_RETURN
  s_wait_storecnt 0
  v_mov_b32 v2, v1  ; error: wait "loadcnt 0"

; case: a line that is repeated is one site
  .rept 3
  ds_read_b32 v1, v0
  v_mov_b32 v2, v1  ; error: wait "(3 times)"
  .endr

; case: a waiver holds for its own rule and line
  ds_read_b32 v1, v0
  v_mov_b32 v2, v1  ; gcnkit-allow: unset, wait because the value is not used
  ds_read_b32 v1, v0
  v_mov_b32 v2, v1  ; error: wait ; gcnkit-allow: unset

; case: a waiver on a macro's call holds for that call
  .macro read_early
  ds_read_b32 v1, v0
  v_mov_b32 v2, v1  ; error: wait "(1 times)"
  .endm
  read_early  ; gcnkit-allow: wait
  read_early

; case: a subroutine that returns through the program counter goes back to its own caller
  s_getpc_b64 s[30:31]
  s_add_u32 s30, s30, 8
  s_branch 1f
  v_mov_b32 v2, v1
  ds_read_b32 v1, v0
  s_getpc_b64 s[30:31]
  s_add_u32 s30, s30, 8
  s_branch 1f
  v_mov_b32 v2, v1  ; error: wait
  s_endpgm
1:
  s_setpc_b64 s[30:31]

; case: with a branch after such a return, the path may be impossible
  s_getpc_b64 s[30:31]
  s_add_u32 s30, s30, 8
  s_branch 1f
  ds_read_b32 v1, v0
  s_getpc_b64 s[30:31]
  s_add_u32 s30, s30, 8
  s_branch 1f
  s_cbranch_scc1 2f  ; note: "the last branch"
  v_mov_b32 v2, v1  ; warning: wait "computed jumps"
2:
  s_endpgm
1:
  s_setpc_b64 s[30:31]

; case: a long jump leaves no such doubt
  ds_read_b32 v1, v0
  s_getpc_b64 s[30:31]
  s_add_u32 s30, s30, 8
  s_setpc_b64 s[30:31]
  s_cbranch_scc1 1f
  v_mov_b32 v2, v1  ; error: wait
1:

; case: a waiver leaves the next use to be reported
  ds_read_b32 v1, v0
  v_mov_b32 v2, v1  ; gcnkit-allow: wait
  v_mov_b32 v3, v1  ; error: wait

; case: once its LDS half is done, a flat load lands before a later global one
; targets: gfx900..gfx1100
  flat_load_dword v1, v[2:3]
  s_waitcnt lgkmcnt(0)
  global_load_dword v1, v[2:3], off

; case: until then it does not
; targets: gfx900..gfx1100
  flat_load_dword v1, v[2:3]
  global_load_dword v1, v[2:3], off  ; error: wait "fix: s_waitcnt lgkmcnt(0)."

; case: a pending load is a store's data, an address, and a lane select
  ds_read_b32 v1, v0
  buffer_store_dword v1, off, s[4:7], s2  ; error: wait "v1 is read"
  ds_read_b32 v2, v0
  ds_read_b32 v3, v2  ; error: wait "v2 is read"
  s_load_dword s8, s[0:1], 0
  v_readlane_b32 s9, v0, s8  ; error: wait "s8 is read"

; case: a pending load is the high half of a source, and a carry is written over another
; targets: gfx900..gfx950
  ds_read_b32 v3, v0
  v_add_f64 v[4:5], v[2:3], 1.0  ; error: wait "v3 is read"
  s_load_dword s9, s[0:1], 0
  v_add_co_u32 v1, s[8:9], v0, v0  ; error: wait "s9 is overwritten"

; case: the second result of a two-address read
  ds_read2_b64 v[2:5], v0 offset1:1
  v_mov_b32 v6, v5  ; error: wait "v5"

; case: an LDS atomic that returns, and one that does not
  ds_add_u32 v0, v2
  v_mov_b32 v2, 0
  ds_add_rtn_u32 v1, v0, v0
  v_mov_b32 v2, v1  ; error: wait

; case: a swizzle returns through the LDS counter
  ds_swizzle_b32 v1, v0 offset:0x8000
  v_mov_b32 v2, v1  ; error: wait

; case: scratch and scalar buffer loads
; targets: global_instructions
  scratch_load_dword v1, off, s2
  v_mov_b32 v2, v1  ; error: wait
  s_buffer_load_dword s8, s[4:7], 0
  s_mov_b32 s9, s8  ; error: wait

; case: the last of a matrix instruction's accumulators
; targets: unified_vgpr_file
  global_load_dword a3, v0, s[4:5]
  v_mfma_f32_16x16x4f32 a[4:7], v0, v0, a[0:3]  ; error: wait "a3 is read"

; case: a barrier waits for nothing
; targets: !split_barriers
  ds_read_b32 v1, v0
  s_barrier
  v_mov_b32 v2, v1  ; error: wait

; case: a load straight to LDS counts as a load
; targets: direct_to_lds
  buffer_load_dword v1, off, s[4:7], s2
  buffer_load_dword off, s[4:7], s2 lds
  s_waitcnt vmcnt(1)
  v_mov_b32 v2, v1

; case: gfx12's scalar loads finish in any order too
; targets: gfx1201
  s_load_b32 s4, s[0:1], 0
  s_load_b32 s5, s[0:1], 4
  s_wait_kmcnt 1
  s_mov_b32 s6, s4  ; error: wait "fix: s_wait_kmcnt 0."

; case: gfx12's flat load needs two counters
; targets: gfx1201
  flat_load_b32 v1, v[2:3]
  s_wait_storecnt_dscnt 0
  v_mov_b32 v4, v1  ; error: wait "fix: s_wait_loadcnt 0."

; case: gfx12 counts samples apart from loads
; targets: gfx1201
  image_sample v1, v0, s[4:11], s[12:15] dmask:1 dim:SQ_RSRC_IMG_1D
  s_wait_loadcnt 0
  v_mov_b32 v2, v1  ; error: wait "fix: s_wait_samplecnt 0."

; case: from gfx10 a sample may land after a later load
; targets: gfx1030 gfx1100
  image_sample v1, v0, s[4:11], s[12:15] dmask:1 dim:SQ_RSRC_IMG_1D
  buffer_load_dword v1, off, s[4:7], s2  ; error: wait "overwritten"
