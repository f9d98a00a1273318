;;; Across a workgroup

;; Sets `s_dst`, in every wave, to `op` over `v_src` in the active lanes of the whole group. `op` is as for
;; `wave_reduce`, and floats combine in the same tree, so the result does not depend on the wave size. `lds` names 128
;; bytes of LDS, which are free again afterwards. The macro has two barriers, so every wave of the group must run it,
;; even one with no active lane. It needs `.group_size` or the builtin `group_size_x`. If groups have a y or z axis, it
;; also needs `local_id` for that axis and, without `.group_size`, its `group_size`.
;; Clobbers: as `wave_reduce`.
;; Range: 32-bit values; groups of any size; `lds` lies in the first 64 KiB; `s_dst` is not a builtin that it reads.
.macro group_reduce op:req, s_dst:req, v_src:req, lds:req, s_tmp, v_tmp
  .gcnkit_check s, 1, \s_dst
  .gcnkit_check_lds \lds, 128
  .gcnkit_need_group_shape
  .gcnkit_open_wave \op, \v_src, \s_tmp, \v_tmp
  .set .Lgcnkit.slot, .Lgcnkit.scan + 1
  .gcnkit_scan_wave \op

  ; Lane 0 stores the wave's total. Its index in the group is a multiple of the wave size.
  .gcnkit_with_masks .gcnkit_only_lane_0
  v_readlane_b32 s[\s_dst], v[.Lgcnkit.scan], wave_size - 1
  .gcnkit_index_in_group .Lgcnkit.slot
  v_lshrrev_b32 v[.Lgcnkit.slot], 3 + mask_last, v[.Lgcnkit.slot]
  .gcnkit_find_pairs \s_dst, 1
  .gcnkit_mask_ready .Lgcnkit.pairs, gap=2
  v_mov_b32 v[.Lgcnkit.scan], s[\s_dst]
  .gcnkit_vector_read \s_dst
  ds_write_b32 v[.Lgcnkit.slot], v[.Lgcnkit.scan] offset:\lds
  barrier

  ; In every wave, lane i takes the total of wave i.
  .gcnkit_set_exec all
  .gcnkit_work_items \s_dst
  lane_id .Lgcnkit.slot
  v_lshlrev_b32 v[.Lgcnkit.scan], 5 + mask_last, v[.Lgcnkit.slot]
  .gcnkit_with_masks .gcnkit_compare, gt_u32, s[\s_dst], v[.Lgcnkit.scan]
  .gcnkit_mask_written
  v_lshlrev_b32 v[.Lgcnkit.slot], 2, v[.Lgcnkit.slot]
  v_mov_b32 v[.Lgcnkit.scan], .Lgcnkit.identity.\op
  .gcnkit_set_exec vcc
  ds_read_b32 v[.Lgcnkit.scan], v[.Lgcnkit.slot] offset:\lds
  .gcnkit_set_exec all
  barrier
  .if wave_size == 64  ; the 16 waves of the largest group fit in a row
    .gcnkit_scan_rows \op, .gcnkit_no_pause
  .else
    .gcnkit_scan_wave \op
  .endif
  end_lanes .Lgcnkit.active
  v_readlane_b32 s[\s_dst], v[.Lgcnkit.scan], 1024 / wave_size - 1
  .gcnkit_for_neighbours sgpr_ready
.endm

; No vector instruction above reads registers that were written just before and just after, so these need no pause.
.macro .gcnkit_set_exec from
  .gcnkit_spell_masks "s_mov_b", "", exec, \from
.endm

.macro .gcnkit_only_lane_0 vcc, exec, bits, rest
  s_mov_\bits \exec, 1
.endm

.macro .gcnkit_check_lds name, bytes
  .gcnkit_require .Lgcnkit.uses_lds, "the kernel has no LDS: declare some with `.lds \name, \bytes`"
  .ifdef ".Lgcnkit.file.\name"
    .if .Lgcnkit.file.\name != .Lgcnkit.file_id.none
      .error "'\name' is not declared with .lds, which this operand needs"
    .elseif .Lgcnkit.count.\name > 0 && .Lgcnkit.count.\name < \bytes  ; 0 is .dynamic_lds
      .error "'\name' is too short: this operand needs \bytes bytes of LDS"
    .endif
  .endif
.endm

.macro .gcnkit_need_group_shape
  .if .Lgcnkit.fixed_z > 1 || .Lgcnkit.wants.group_size_z
    .gcnkit_need_builtins local_id_z
  .elseif .Lgcnkit.fixed_y > 1 || .Lgcnkit.wants.group_size_y
    .gcnkit_need_builtins local_id_y
  .endif
.endm

; Emits `before SIZE after`, with the group's size along an axis as a constant or an SGPR.
.macro .gcnkit_with_size axis, before, after
  .if .Lgcnkit.fixed_x
    \before .Lgcnkit.fixed_\axis \after
  .else
    .gcnkit_need_builtins group_size_\axis
    \before s[group_size_\axis] \after
  .endif
.endm

.macro .gcnkit_index_in_group v_dst
  .if .Lgcnkit.local_dims == 1
    v_mov_b32 v[\v_dst], v[local_id_x]
    .exitm
  .elseif .Lgcnkit.local_dims == 2
    .gcnkit_with_size x, "v_mul_u32_u24 v[\v_dst],", ", v[local_id_y]"
  .else
    .gcnkit_with_size y, "v_mul_u32_u24 v[\v_dst],", ", v[local_id_z]"
    add_u32 v[\v_dst], v[\v_dst], v[local_id_y]
    .gcnkit_with_size x, "v_mul_u32_u24 v[\v_dst],", ", v[\v_dst]"
  .endif
  add_u32 v[\v_dst], v[\v_dst], v[local_id_x]
.endm

.macro .gcnkit_work_items s_dst
  .gcnkit_with_size x, "s_mov_b32 s[\s_dst],"
  .gcnkit_scalar_wrote \s_dst
  .if .Lgcnkit.local_dims > 1
    .gcnkit_with_size y, "s_mul_i32 s[\s_dst], s[\s_dst],"
    .gcnkit_scalar_wrote \s_dst
  .endif
  .if .Lgcnkit.local_dims > 2
    .gcnkit_with_size z, "s_mul_i32 s[\s_dst], s[\s_dst],"
    .gcnkit_scalar_wrote \s_dst
  .endif
.endm
