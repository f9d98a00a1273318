;;; Ids and sizes
;;; `axis` is `x`, `y` or `z`. These read builtins, which must be declared and still hold their values.

;; Sets `s_dst` to the grid index of the group's first work-item. Needs `group_id` and `group_size` for the axis.
;; Clobbers: nothing.
.macro group_start s_dst:req, axis=x
  .gcnkit_check s, 1, \s_dst
  .gcnkit_need_builtins group_id_\axis, group_size_\axis
  .gcnkit_scalar s_mul_i32, \s_dst, s[group_id_\axis], s[group_size_\axis]
.endm

;; Sets `v_dst` to the work-item's index in the grid. Needs `local_id`, `group_id` and `group_size` for the axis.
;; Clobbers: `s_tmp`; VCC on gfx803.
.macro global_id v_dst:req, axis=x, s_tmp
  .gcnkit_check v, 1, \v_dst
  .gcnkit_need_builtins local_id_\axis
  .gcnkit_borrow .Lgcnkit.start, s, 1, \s_tmp
  group_start .Lgcnkit.start, \axis
  add_u32 v[\v_dst], s[.Lgcnkit.start], v[local_id_\axis]
  .gcnkit_vector_read .Lgcnkit.start
.endm

;; Sets `s_dst` to the number of work-items in the grid. Needs `group_count` and `group_size` for the axis.
;; Clobbers: nothing.
.macro grid_size s_dst:req, axis=x
  .gcnkit_check s, 1, \s_dst
  .gcnkit_need_builtins group_count_\axis, group_size_\axis
  .gcnkit_scalar s_mul_i32, \s_dst, s[group_count_\axis], s[group_size_\axis]
.endm

;; Sets `v_dst` to the lane's number in its wave.
;; Clobbers: nothing.
.macro lane_id v_dst:req
  .gcnkit_check v, 1, \v_dst
  v_mbcnt_lo_u32_b32 v[\v_dst], -1, 0
  .if wave_size == 64
    v_mbcnt_hi_u32_b32 v[\v_dst], -1, v[\v_dst]
  .endif
.endm

.macro .gcnkit_need_builtins names:vararg
  .irp name, \names
    .set .Lgcnkit.declared, 0
    .ifdef .Lgcnkit.file.\name
      .set .Lgcnkit.declared, .Lgcnkit.file.\name
    .endif
    .if .Lgcnkit.declared == 0
      .error "this macro reads \name: add `.builtin \name` after the kernel's arguments, and keep it in scope"
      .end
    .endif
  .endr
.endm
