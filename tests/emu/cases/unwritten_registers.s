; case: stored
start
out v5 ; error: unwritten "v5 is stored to global memory, but nothing has written it" "(2 times)"

; case: only moved and computed with
start
v_mov_b32 v6, v5
v_add_f32 v7, v6, v6
s_mov_b32 s20, s21
out v0

; case: through arithmetic
start
v_mul_f32 v6, 0, v5 ; note: "comes from v5"
v_cvt_u32_f32 v7, v6
v_lshlrev_b32 v7, 3, v7
out v7 ; error: unwritten "holds an unwritten value"

; case: an accumulator that is never cleared
start
s_mov_b32 s20, 3
1: v_max_f32 v5, 1.0, v5 ; note: "comes from v5"
s_sub_u32 s20, s20, 1
s_cmp_lg_u32 s20, 0
s_cbranch_scc1 1b
out v5 ; error: unwritten

; case: set on one path only
start
only_in_wave 0, 1f
v_mov_b32 v5, 1
1: out v5 ; error: unwritten "(1 times)"

; case: set in some lanes only
start
lanes 0xfffffff7, -1
v_mov_b32 v5, 1
lanes -1, -1
out v5 ; error: unwritten "in lane 3"

; case: stored by those lanes only
start
lanes 0xff
v_mov_b32 v5, 1
lanes 0x0f
out v5

; case: set by both sides of a branch
start
lanes 0xff
v_mov_b32 v5, 1
lanes 0xffffff00, -1
v_mov_b32 v5, 2
lanes -1, -1
out v5

; case: overwritten after it was used
start
v_mov_b32 v6, v5
v_mov_b32 v6, 1
out v6

; case: one register of a wide store
start
v_lshlrev_b32 v100, 3, v0
v_or_b32 v100, s90, v100
v_mov_b32 v4, 1
flat_store_dwordx2 v[100:101], v[4:5] ; error: unwritten "v5 is stored"

; case: an atomic's data
start
flat_atomic_add v[100:101], v5 ; error: unwritten "v5 is stored"

; case: an address
start
v_and_b32 v6, 0xfc, v5 ; note: "comes from v5"
ds_read_b32 v7, v6 ; error: unwritten "v6 is an address"

; case: an address that faults as well
; options: stops
start
v_mov_b32 v4, v100
flat_load_dword v7, v[4:5] ; error: unwritten "v5 is an address" ; error: bounds

; case: a buffer resource
start
s_mov_b64 s[8:9], s[90:91]
s_mov_b32 s11, RAW
s_mov_b32 s12, 0
buffer_load_dword v5, v99, s[8:11], s12 offen ; error: unwritten "s10 is in a buffer resource"

; case: a store that the range check drops
start
lanes 0xf
v_mov_b32 v5, 1
lanes -1, -1
resource 16
buffer_store_dword v5, v99, s[8:11], s12 offen

; case: a store that the range check lets through
start
lanes 0xf
v_mov_b32 v5, 1
lanes -1, -1
; options: waves=1
resource 20
buffer_store_dword v5, v99, s[8:11], s12 offen ; error: unwritten "in lane 4"

; case: a scalar branch
start
s_cmp_eq_u32 s20, 5 ; note: "comes from s20"
s_cbranch_scc1 1f ; error: unwritten "scc decides a branch"
1:

; case: SCC before anything sets it
s_cbranch_scc1 1f ; error: unwritten "scc decides a branch, but nothing has written it"
1:

; case: a vector branch
start
v_cmp_eq_u32 7, v5 ; note: "comes from v5"
s_cbranch_vccnz 1f ; error: unwritten "decides a branch"
1:

; case: a branch that a written lane decides
start
lanes 1
v_mov_b32 v5, 7
lanes -1, -1
v_cmp_eq_u32 7, v5
s_cbranch_vccnz 1f
1:

; case: the lanes of a store
start
v_cmpx_ne_u32 7, v5
out v0 ; error: unwritten "chooses the lanes"

; case: selected away
start
lanes 0xf
v_mov_b32 v5, 1
lanes -1, -1
v_cmp_gt_u32 4, v0
v_cndmask_b32 v6, 0, v5
out v6

; case: selected
; options: waves=1
start
lanes 0xf
v_mov_b32 v5, 1
lanes -1, -1
v_cmp_gt_u32 5, v0
v_cndmask_b32 v6, 0, v5 ; note: "comes from v5"
out v6 ; error: unwritten "in lane 4"

; case: cleared by itself
start
v_xor_b32 v5, v5, v5
v_and_b32 v6, 0, v6
s_sub_u32 s20, s20, s20
v_or_b32 v5, s20, v5
out v5
out v6

; case: two unwritten values do not cancel
start
v_xor_b32 v7, v5, v6
out v7 ; error: unwritten

; case: a bit field
start
v_bfi_b32 v6, 7, v0, v5
v_and_b32 v7, 7, v6
out v7
v_and_b32 v7, 15, v6
out v7 ; error: unwritten

; case: a 64-bit multiply-add with an unset high addend
start
v_mov_b32 v4, 1
.if WAVE == 64
v_mad_u64_u32 v[6:7], vcc, v0, v0, v[4:5]
.else
v_mad_u64_u32 v[6:7], vcc_lo, v0, v0, v[4:5]
.endif
out v6
out v7 ; error: unwritten "v7 is stored"

; case: SGPRs spilled to lanes
start
v_writelane_b32 v5, s89, 2
v_writelane_b32 v5, s21, 3 ; note: "comes from s21"
s_branch 1f
1: v_readlane_b32 s20, v5, 2
v_mov_b32 v6, s20
out v6
v_readlane_b32 s20, v5, 3
v_mov_b32 v6, s20
out v6 ; error: unwritten

; case: a lane that was never spilled to
start
v_writelane_b32 v5, s89, 2
v_readlane_b32 s20, v5, 1 ; note: "comes from v5"
v_mov_b32 v6, s20
out v6 ; error: unwritten

; case: a loop's mask that starts unset
start
s_mov_b64 s[22:23], 15
masks andn2, 20, 20, 22
masks or, 20, 20, 22
masks and, 24, 20, 22
s_cbranch_scc0 1f
1: masks andn2, 24, 20, 22
s_cbranch_scc0 2f ; error: unwritten
2:

; case: DPP leaves a lane as it was
start
v_mov_b32_dpp v5, v0 row_shr:1 row_mask:0xf bank_mask:0xf
lanes 0xfffefffe, 0xfffefffe
out v5
lanes 3
out v5 ; error: unwritten "in lane 0"

; case: DPP writes every lane
start
v_mov_b32_dpp v5, v0 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
v_mov_b32_dpp v6, v0 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf
out v5
out v6

; case: a permute fetches an unwritten lane
start
lanes 1, 1
v_mov_b32 v5, 1
lanes -1, -1
v_mov_b32 v4, 0
ds_bpermute_b32 v6, v4, v5
ds_bpermute_b32 v7, v4, v5 offset:4 ; note: "comes from v5"
wait_lds
out v6
out v7 ; error: unwritten

; case: half a register
; targets: gfx1030
start
v_add_f16 v5, v0, v0
v_mul_f16 v5, v5, v5
flat_store_short v[100:101], v5
v_and_b32 v6, 0xffff, v5
out v6
out v5 ; error: unwritten

; case: half a register, by SDWA
; targets: sdwa
start
v_mov_b32_sdwa v5, v0 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_0
v_lshrrev_b32 v6, 16, v5
out v6
flat_store_byte v[100:101], v5 ; error: unwritten

; case: half a register, by a load
; targets: gfx900 gfx1030..gfx1201
start
flat_load_short_d16_hi v5, v[100:101]
flat_store_short_d16_hi v[100:101], v5
flat_store_short v[100:101], v5 ; error: unwritten

; case: a matrix accumulator
; targets: gfx908..gfx950
start
v_accvgpr_write_b32 a0, 0
v_accvgpr_write_b32 a1, 0
v_accvgpr_write_b32 a2, 0
v_mfma_f32_16x16x4f32 a[4:7], v0, v0, a[0:3] ; note: "comes from a3"
v_accvgpr_read_b32 v5, a6
out v5
v_accvgpr_read_b32 v5, a7
out v5 ; error: unwritten

; case: registers that M0 picks
; targets: gfx803 gfx1030..gfx1201
start
s_mov_b32 m0, 2
v_movreld_b32 v10, v0
out v12
v_movrels_b32 v5, v10
out v5
v_movrels_b32 v5, v11 ; note: "comes from v13"
out v5 ; error: unwritten

; case: registers in indexing mode
; targets: gfx803..gfx950
start
s_mov_b32 s20, 2
s_set_gpr_idx_on s20, gpr_idx(DST)
v_mov_b32 v10, v0
s_set_gpr_idx_off
out v12
out v10 ; error: unwritten

; case: an id that the descriptor does not enable
; targets: !packed_work_item_ids
start
out v1 ; error: unwritten

; case: an id that it enables
; targets: !packed_work_item_ids
.amdhsa_system_vgpr_workitem_id 1
start
out v1

; case: waived
start
out v5 ; gcnkit-allow: unwritten

; case: a repeated line is one site
start
.rept 3
out v5 ; error: unwritten "(6 times)"
.endr

; case: what a compiler leaves undefined
; options: compiled
start
out v5 ; warning: undefined
ds_read_b32 v6, v99
wait_lds
out v6 ; error: unwritten

; case: clean in the lanes of one branch, and then read in those of the other
start
lanes 0xf
v_mov_b32 v5, 1
s_branch 1f
1: out v5
lanes 0xf0
out v5 ; error: unwritten

; case: marked again within a branch
start
lanes 0xf
v_mov_b32 v5, 1
s_branch 1f
1: out v5
v_mov_b32 v5, v6
s_branch 2f
2: out v5 ; error: unwritten

; case: op_sel picks the written half of an SGPR
; targets: gfx1100 gfx1201
start
v_mov_b16 v5.l, 1
v_readfirstlane_b32 s20, v5
v_mov_b32 v6, 0
v_add_f16_e64 v6.h, s20, 0 op_sel:[0,0,1]
out v6

; case: copied in some lanes only
start
lanes 0xfffffff7, -1
v_mov_b32 v5, v0
lanes -1, -1
out v5 ; error: unwritten "in lane 3"

; case: shifted in some lanes only
start
lanes 0xfffffff7, -1
v_lshlrev_b32 v5, 1, v0
lanes -1, -1
out v5 ; error: unwritten "in lane 3"

; case: the first lane is read when none is active
start
lanes 0
v_mov_b32 v5, 0
v_readfirstlane_b32 s20, v5 ; note: "it comes from v5"
lanes -1, -1
v_mov_b32 v6, s20
out v6 ; error: unwritten

; case: the first active lane is read, and only it is written
start
lanes 2
v_mov_b32 v5, 0
v_readfirstlane_b32 s20, v5
lanes -1, -1
v_mov_b32 v6, s20
out v6

; case: a write is skipped by way of MODE
; targets: gfx803..gfx950
start
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 1
v_mov_b32 v5, 0
s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 0
out v5 ; error: unwritten

; case: a store is skipped by way of MODE
; targets: gfx803..gfx950
start
s_setvskip 1, 0
flat_store_dword v[4:5], v0
