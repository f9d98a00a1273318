;;; Across a wave
;;; These combine the lanes in EXEC, whichever those are, with DPP and permutes and no LDS. `op` is `add_u32`, `add_i32`,
;;; `min_u32`, `min_i32`, `max_u32`, `max_i32`, `and_b32`, `or_b32`, `xor_b32`, `add_f32`, `mul_f32`, `min_f32` or
;;; `max_f32`. A lane outside EXEC counts as the operation's identity, which is -0 for `add_f32` and a NaN for `min_f32`
;;; and `max_f32`. Those two pass over a quiet NaN, as `fminf` does; a signalling NaN may make them lose a value.

.macro .gcnkit_identity value, ops:vararg
  .irp op, \ops
    .set .Lgcnkit.identity.\op, \value
  .endr
.endm
.gcnkit_identity 0, add_u32, add_i32, max_u32, or_b32, xor_b32
.gcnkit_identity -1, min_u32, and_b32
.gcnkit_identity 0x7fffffff, min_i32
.gcnkit_identity 0x80000000, max_i32, add_f32
.gcnkit_identity 0x3f800000, mul_f32
.gcnkit_identity 0x7fc00000, min_f32, max_f32
.set .Lgcnkit.integer_add.add_u32, 1
.set .Lgcnkit.integer_add.add_i32, 1

;; Sets `s_dst` to `op` over `v_src` in the active lanes. Floats combine as a balanced tree: neighbours, then
;; neighbouring pairs, and so on.
;; Clobbers: VCC, SCC; the mask `s_tmp`; the pair `v_tmp` in every lane, active or not.
;; Range: 32-bit values. With no lane active the result is the identity.
.macro wave_reduce op:req, s_dst:req, v_src:req, s_tmp, v_tmp
  .gcnkit_check s, 1, \s_dst
  .gcnkit_open_wave \op, \v_src, \s_tmp, \v_tmp
  .gcnkit_scan_wave \op
  end_lanes .Lgcnkit.active
  v_readlane_b32 s[\s_dst], v[.Lgcnkit.scan], wave_size - 1
  .gcnkit_for_neighbours sgpr_ready
.endm

;; Sets `v_dst` to `op` over `v_src` in this lane and the active lanes below it. With `exclusive=1` this lane is left
;; out, so the first gets the identity. `v_dst` may be `v_src`.
;; Clobbers: as `wave_reduce`.
;; Range: 32-bit values.
.macro wave_scan op:req, v_dst:req, v_src:req, exclusive=0, s_tmp, v_tmp
  .gcnkit_check v, 1, \v_dst
  .gcnkit_check_operands \exclusive
  .gcnkit_open_wave \op, \v_src, \s_tmp, \v_tmp
  .gcnkit_scan_wave \op
  .if \exclusive
    .gcnkit_shift_scan \op
  .endif
  end_lanes .Lgcnkit.active
  v_mov_b32 v[\v_dst], v[.Lgcnkit.scan + !!(\exclusive)]
.endm

;; Sets `s_dst`, which every lane can read, to the value of `v_src` in one lane, active or not. `lane` is an SGPR or a
;; constant.
;; Clobbers: nothing.
;; Range: `lane` is 0 to `wave_size` - 1.
.macro wave_broadcast s_dst:req, v_src:req, lane:req
  .gcnkit_check s, 1, \s_dst
  .gcnkit_check v, 1, \v_src
  .gcnkit_check_operands \lane
  .gcnkit_for_neighbours readlane_ready
  v_readlane_b32 s[\s_dst], v[\v_src], \lane
  .gcnkit_for_neighbours sgpr_ready
.endm

;; Sets the mask `s_mask` to the active lanes where `a test b` holds, as in `wave_ballot m, lt_f32, v[x], 0`.
;; Clobbers: nothing.
;; Range: `a` and `b` are VGPRs, SGPRs or small constants; before RDNA, at most one is an SGPR.
.macro wave_ballot s_mask:req, test:req, a:req, b:req
  .gcnkit_check s, wave_size/32, \s_mask
  .gcnkit_compare s[\s_mask:\s_mask+mask_last], , , \test, \a, \b
  .gcnkit_for_neighbours sgpr_ready
.endm

;; Sets `s_dst` to the number of lanes in the mask `s_mask`.
;; Clobbers: SCC.
.macro mask_count s_dst:req, s_mask:req
  .gcnkit_check s, 1, \s_dst
  .gcnkit_spell_masks s_bcnt1_i32_b, "s[\s_dst],", \s_mask
  .gcnkit_scalar_wrote \s_dst
.endm

;; Sets `v_dst` to the number of lanes in the mask `s_mask` that are below this one: its place in a packed list.
;; Clobbers: nothing.
;; Range: `s_mask` is a name declared with `.mask`.
.macro mask_rank v_dst:req, s_mask:req
  .gcnkit_check v, 1, \v_dst
  .gcnkit_check s, wave_size/32, \s_mask
  v_mbcnt_lo_u32_b32 v[\v_dst], s[\s_mask], 0
  .if wave_size == 64
    v_mbcnt_hi_u32_b32 v[\v_dst], s[\s_mask+1], v[\v_dst]
  .endif
.endm

; DPP cannot read a lane that is off. So this saves EXEC in .Lgcnkit.active and turns every lane on, with v_src or the
; identity in .Lgcnkit.scan.
.macro .gcnkit_open_wave op, v_src, s_tmp, v_tmp
  .ifndef ".Lgcnkit.identity.\op"
    .error "'\op' is not an operation on a wave; the operation comes first, as in add_u32, max_i32, or_b32 or add_f32"
    .end
  .endif
  .gcnkit_check v, 1, \v_src
  .gcnkit_borrow .Lgcnkit.active, s, wave_size/32, \s_tmp
  .gcnkit_borrow .Lgcnkit.scan, v, 2, \v_tmp
  .ifnb \v_tmp
    .gcnkit_check_apart \v_tmp, 2, \v_src, 1
  .endif
  .gcnkit_spell_masks s_or_saveexec_b, "", .Lgcnkit.active, all
  .gcnkit_saved_exec .Lgcnkit.active
  .if has_wave32 || .Lgcnkit.identity.\op <= 0  ; a literal fits, or none is needed
    v_cndmask_b32 v[.Lgcnkit.scan], .Lgcnkit.identity.\op, v[\v_src], s[.Lgcnkit.active:.Lgcnkit.active+mask_last]
  .else
    v_mov_b32 v[.Lgcnkit.scan], .Lgcnkit.identity.\op
    v_cndmask_b32 v[.Lgcnkit.scan], v[.Lgcnkit.scan], v[\v_src], s[.Lgcnkit.active:.Lgcnkit.active+1]
  .endif
  .gcnkit_vector_read .Lgcnkit.active, as_mask=1
.endm

.macro .gcnkit_no_pause
.endm

; scan = from op scan, where `dpp` chooses the lane of `from`. A lane that it gives no source keeps its value.
.macro .gcnkit_combine op, from, dpp, pause=dpp_ready
  \pause
  .ifdef .Lgcnkit.integer_add.\op
    .gcnkit_carryless add, v[.Lgcnkit.scan], v[\from], v[.Lgcnkit.scan], "\dpp"
  .else
    v_\op v[.Lgcnkit.scan], v[\from], v[.Lgcnkit.scan] \dpp
  .endif
.endm

; Scans each row of 16 lanes. `pause` comes first.
.macro .gcnkit_scan_rows op, pause=dpp_ready
  .gcnkit_combine \op, .Lgcnkit.scan, row_shr:1, \pause
  .irp distance, 2, 4, 8
    .gcnkit_combine \op, .Lgcnkit.scan, row_shr:\distance
  .endr
.endm

; Rows 1 and 3 take in the total of the row before, and then rows 2 and 3 that of the first half.
.macro .gcnkit_scan_wave op
  .gcnkit_scan_rows \op
  .if has_dpp_wave_shifts
    .gcnkit_combine \op, .Lgcnkit.scan, "row_bcast:15 row_mask:0xa"
    .gcnkit_combine \op, .Lgcnkit.scan, "row_bcast:31 row_mask:0xc"
    .exitm
  .endif
  v_permlanex16_b32 v[.Lgcnkit.scan+1], v[.Lgcnkit.scan], -1, -1
  .gcnkit_combine \op, .Lgcnkit.scan+1, "quad_perm:[0,1,2,3] row_mask:0xa"
  .if wave_size == 64
    .gcnkit_pass_on_lane 31, v_mov_b32
    .gcnkit_combine \op, .Lgcnkit.scan+1, "quad_perm:[0,1,2,3] row_mask:0xc"
  .endif
.endm

; Moves the scan up one lane, into the second register of its pair.
.macro .gcnkit_shift_scan op
  v_mov_b32 v[.Lgcnkit.scan+1], .Lgcnkit.identity.\op
  dpp_ready
  .if has_dpp_wave_shifts
    v_mov_b32 v[.Lgcnkit.scan+1], v[.Lgcnkit.scan] wave_shr:1
    .exitm
  .endif
  v_mov_b32 v[.Lgcnkit.scan+1], v[.Lgcnkit.scan] row_shr:1
  .irp lane, 16, 32, 48
    .if \lane < wave_size
      .gcnkit_pass_on_lane \lane-1, v_writelane_b32, ", \lane"
    .endif
  .endr
.endm

; Takes one lane of the scan to the second register of its pair, through VCC and the instruction `move`.
.macro .gcnkit_pass_on_lane lane, move, rest
  v_readlane_b32 vcc_lo, v[.Lgcnkit.scan], \lane
  mask_ready vcc
  \move v[.Lgcnkit.scan+1], vcc_lo \rest
  .gcnkit_vector_read .Lgcnkit.vcc
.endm
