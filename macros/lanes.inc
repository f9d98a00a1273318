;;; Lanes and EXEC
;;; These work in either wave size. `test` is the end of a `v_cmp` mnemonic, such as `lt_u32` or `neq_f32`. A mask
;;; operand is `exec`, `vcc`, or a name declared with `.mask`.

;; Sets VCC to the active lanes where `a test b` holds, as in `compare lt_u32, v[i], s[n]`.
;; Clobbers: VCC.
.macro compare test:req, a:req, b:req
  .gcnkit_with_masks .gcnkit_compare, \test, \a, \b
  .gcnkit_for_neighbours mask_ready vcc
.endm

;; `dst = VCC ? if_set : if_clear` in each lane.
;; Clobbers: nothing.
;; Range: before RDNA, the values are VGPRs or small constants.
.macro select dst:req, if_set:req, if_clear:req
  .gcnkit_check_operands \dst, \if_set, \if_clear
  .gcnkit_with_masks .gcnkit_select, \dst, \if_set, \if_clear
  .gcnkit_vector_read .Lgcnkit.vcc, as_mask=1
.endm

;; Saves EXEC in the mask `s_saved`, and turns off the lanes where `a test b` fails. If none is left, jumps to the
;; label `skip`, if given, which belongs just before the matching `else_lanes` or `end_lanes`.
;; Clobbers: VCC, SCC.
.macro if_lanes s_saved:req, test:req, a:req, b:req, skip
  .gcnkit_check s, wave_size/32, \s_saved
  .gcnkit_with_masks .gcnkit_if_lanes, \s_saved, \test, \a, \b
  .gcnkit_skip_if_none \skip
.endm

;; Switches to the lanes that the matching `if_lanes` turned off. EXEC must be as that left it.
;; Clobbers: SCC.
.macro else_lanes s_saved:req, skip
  mask_op andn2, exec, \s_saved, exec
  .gcnkit_skip_if_none \skip
.endm

;; Sets EXEC back to `s_saved`.
;; Clobbers: nothing.
.macro end_lanes s_saved:req
  mask_move exec, \s_saved
.endm

;; Turns off the lanes where `a test b` fails, and jumps to the label `skip`, if given, when none is left. For a loop
;; that lanes leave one by one, save EXEC with `mask_move` before it and end it with `s_cbranch_execnz`.
;; Clobbers: VCC.
.macro keep_lanes test:req, a:req, b:req, skip
  .gcnkit_with_masks .gcnkit_compare, \test, \a, \b
  .gcnkit_mask_written
  mask_move exec, vcc
  .gcnkit_skip_if_none \skip
.endm

;; `keep_lanes` as one `v_cmpx`. It has no wait states: use `keep_lanes` where DPP, a permute, a lane read, a matrix
;; instruction or a macro that works across a wave is among the next five instructions.
;; Clobbers: VCC before RDNA.
.macro narrow_lanes test:req, a:req, b:req, skip
  .gcnkit_check_operands \a, \b
  .if has_compare_writes_only_exec
    v_cmpx_\test \a, \b
  .else
    v_cmpx_\test vcc, \a, \b
  .endif
  .gcnkit_skip_if_none \skip
.endm

;; Copies the mask `from` to the mask `to`. `from` may also be `all` or `none`.
;; Clobbers: nothing.
.macro mask_move to:req, from:req
  .gcnkit_spell_masks "s_mov_b", "", \to, \from
  .gcnkit_mask_settled \to
.endm

;; `to = a op b` on masks, where `op` is `and`, `or`, `xor`, `andn2` or `orn2`. SCC tells whether any bit is set.
;; Clobbers: SCC.
.macro mask_op op:req, to:req, a:req, b:req
  .gcnkit_spell_masks "s_\op\()_b", "", \to, \a, \b
  .gcnkit_mask_settled \to
.endm

;; Sets `s_dst` to the value of `v_src` in the first active lane, or in lane 0 if none is active.
;; Clobbers: nothing.
.macro first_lane s_dst:req, v_src:req
  .gcnkit_check s, 1, \s_dst
  .gcnkit_check v, 1, \v_src
  .gcnkit_for_neighbours readlane_ready
  v_readfirstlane_b32 s[\s_dst], v[\v_src]
  .gcnkit_for_neighbours sgpr_ready
.endm

.macro .gcnkit_compare vcc, exec, bits, test, a, b
  .gcnkit_check_operands \a, \b
  v_cmp_\test \vcc, \a, \b
.endm

.macro .gcnkit_select vcc, exec, bits, dst, if_set, if_clear
  v_cndmask_b32 \dst, \if_clear, \if_set, \vcc
.endm

.macro .gcnkit_if_lanes vcc, exec, bits, s_saved, test, a, b
  .gcnkit_compare \vcc, \exec, \bits, \test, \a, \b
  .gcnkit_mask_written
  s_and_saveexec_\bits s[\s_saved:\s_saved+mask_last], \vcc
  .gcnkit_saved_exec \s_saved
.endm

.macro .gcnkit_saved_exec s_saved
  .if .Lgcnkit.lean
    .gcnkit_scalar_wrote \s_saved, wave_size/32
  .else
    exec_ready
  .endif
.endm

.macro .gcnkit_skip_if_none label
  .ifnb \label
    s_cbranch_execz \label
  .endif
.endm

.macro .gcnkit_mask_settled to
  .ifc \to, exec
    .gcnkit_for_neighbours exec_ready
    .exitm
  .endif
  .ifnc \to, vcc
    .gcnkit_scalar_wrote \to, wave_size/32
  .elseif hazard_late_forwarding  ; the second wait state after a macro that clobbered VCC
    .gcnkit_for_neighbours s_nop 0
  .else
    .gcnkit_scalar_wrote .Lgcnkit.vcc
  .endif
.endm

; Moves the masks one at a time into `spelt`, as this wave size writes them, then emits the instruction.
.macro .gcnkit_spell_masks mnemonic, spelt, mask, second, third
  .ifb \mask
    .if wave_size == 32
      \mnemonic\()32 \spelt
    .else
      \mnemonic\()64 \spelt
    .endif
    .exitm
  .endif
  .ifc \mask, all
    .gcnkit_add_mask \mnemonic, "\spelt", -1, -1, \second, \third
  .else
    .ifc \mask, none
      .gcnkit_add_mask \mnemonic, "\spelt", 0, 0, \second, \third
    .else
      .ifdef ".Lgcnkit.special_mask.\mask"
        .gcnkit_add_mask \mnemonic, "\spelt", \mask\()_lo, \mask, \second, \third
      .else
        .gcnkit_check s, wave_size/32, \mask
        .gcnkit_add_mask \mnemonic, "\spelt", s[\mask], s[\mask:\mask+1], \second, \third
      .endif
    .endif
  .endif
.endm
.set .Lgcnkit.special_mask.exec, 1
.set .Lgcnkit.special_mask.vcc, 1

.macro .gcnkit_add_mask mnemonic, spelt, narrow, wide, second, third
  .ifnb \second
    .if wave_size == 32
      .gcnkit_spell_masks \mnemonic, "\spelt \narrow,", \second, \third
    .else
      .gcnkit_spell_masks \mnemonic, "\spelt \wide,", \second, \third
    .endif
  .elseif wave_size == 32
    .gcnkit_spell_masks \mnemonic, "\spelt \narrow"
  .else
    .gcnkit_spell_masks \mnemonic, "\spelt \wide"
  .endif
.endm
