.include "gcnkit.inc"

; Stores each of `sources` as the next dword at v[at] in `out`.
.macro report sources:vararg
  .irp source, \sources
    v_mov_b32 v[value], \source
    global_store dword, value, at, out
    add_u32 v[at], 4, v[at]
  .endr
.endm

.kernel every_type
  .arg c, char
  .arg out, uint*
  .arg uc, uchar
  .arg sh, short
  .arg uc2, uchar
  .arg h, half
  .arg f, float
  .arg d, double
  .arg us, ushort
  .struct_arg triple, 12
  .arg l, long
  .arg unused, void*
  .arg big, MagicU64
  .arg last, int
  .vgpr value, at
.body
  v_mov_b32 v[at], 0
  report s[c], s[uc], s[sh], s[uc2], s[h], s[f], s[d], s[d+1], s[us], s[triple], s[triple+2], s[l], s[l+1]
  report s[unused], s[big], s[last], last.offset
.end_kernel

; More arguments than there are SGPRs, a few at a time.
.kernel in_batches
  .arg out, uint*
  .struct_arg skipped, 400
  .arg small, char
  .arg other, ushort
  .struct_arg triple, 12
  .arg last, uint
  .builtin group_size_x, group_id_y
  .manual_args
  .sgprs 2, pointer
  .sgprs 4, batch
  .vgpr value, at
.body
  v_mov_b32 v[at], 0
  load_args pointer, out
  load_args batch, small, triple
  report s[small], s[other], s[triple], s[triple+2]
  load_args batch, last, group_size_x
  report s[last], s[group_size_x], s[small], s[group_id_x], s[group_id_y]
.end_kernel

; Reports how far each new name is from the registers that were freed.
.kernel freed
  .arg first, uint
  .arg second, uint
  .arg out, uint*
  .vgpr spent, value, at
.body
  .set was_first, first
  .set was_spent, spent
  .free first, second, spent
  .sgprs 2, pair
  .vgpr again
  salu s_mov_b64 s[pair:pair+1], -1
  v_mov_b32 v[at], 0
  report pair-was_first, again-was_spent, s[pair+1]
.end_kernel

.kernel no_arguments
.body
.end_kernel

; Each work-item reports every builtin, at its place in the grid.
.kernel builtins
  .builtin local_id_y, local_id_z, group_id_y, group_id_z
  .arg out, uint*
  .builtin group_size_x, group_size_y, group_size_z, group_count_x, group_count_y, group_count_z
  .vgpr value, at
  .sgpr extent
.body
  v_mov_b32 v[at], 0
  .irp axis, z, y, x
    grid_size extent, \axis
    v_mul_lo_u32 v[at], v[at], s[extent]
    global_id value, \axis
    add_u32 v[at], v[at], v[value]
  .endr
  v_mul_lo_u32 v[at], v[at], 48
  .irp axis, x, y, z
    report v[local_id_\axis], s[group_id_\axis], s[group_size_\axis], s[group_count_\axis]
  .endr
.end_kernel

; Names in scope at one time never share a register, whatever gaps alignment leaves.
.kernel scopes
  .arg out, uint*
  .vgpr value, at
  .sgpr s_a
  .sgprs 4, s_b
  .sgpr s_c
  .vgpr v_a
  .vgprs 2, v_b
.body
  v_mov_b32 v[at], 0
  .set NEXT, 1
  .macro fill moves:vararg
    .irp move, \moves
      \move, NEXT
      .set NEXT, NEXT + 1
    .endr
    salu
  .endm
  fill "s_mov_b32 s[s_a]", "s_mov_b32 s[s_b]", "s_mov_b32 s[s_b+3]", "s_mov_b32 s[s_c]"
  fill "v_mov_b32 v[v_a]", "v_mov_b32 v[v_b]", "v_mov_b32 v[v_b+1]"
  .rept 3  ; 300 VGPRs, unless scopes free them
    .scope
      .sgprs 2, s_pair
      .vgprs 100, v_many
      .scope
        .sgpr s_inner
        .vgpr v_inner
      .end_scope
    .end_scope
  .endr
  .scope
    .sgpr s_inner
    .vgpr v_inner
    fill "s_mov_b32 s[s_inner]", "v_mov_b32 v[v_inner]"
    report s[s_a], s[s_b], s[s_b+3], s[s_c], v[v_a], v[v_b], v[v_b+1], s[s_inner], v[v_inner]
  .end_scope
.end_kernel

.irp keep, 0, 1
  .kernel denormals_\keep, denormals=\keep
    .arg out, uint*
    .vgpr value, at
  .body
    v_mov_b32 v[at], 0
    v_mov_b32 v[value], 5
    v_add_f32 v[value], v[value], v[value]
    report v[value]
  .end_kernel
.endr

.if has_agprs
  .kernel accumulators
    .arg out, uint*
    .vgpr value, at
    .agprs 5, acc
  .body
    v_mov_b32 v[at], 0
    v_accvgpr_write_b32 a[acc], 7
    v_accvgpr_write_b32 a[acc+4], 9
    .irp index, 0, 4
      accumulator_ready
      v_accvgpr_read_b32 v[value], a[acc+\index]
      accumulator_ready
      report v[value]
    .endr
  .end_kernel
.endif
