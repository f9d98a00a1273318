; The kernels of k-means. objects[c * count + i] is coordinate c of object i, and clusters[c * k + j] that of centre j.
; objects has fewer than 2^31 elements, and clusters is smaller than 2 GiB.
.include "gcnkit.inc"

.macro declare_search
  .arg coords, int
  .arg count, int
  .arg k, int
  .arg objects, float*, const
  .arg clusters, float*, const
  .arg membership, int*
.endm

; Sets v[nearest] to the centre nearest to object v[i]: the first of equals, and 0 if the distance to that one is a NaN.
; Centres are tried in pairs, which halves the loads. If k is odd the last pair overlaps the one before, which is
; harmless: a centre never beats itself.
.macro find_nearest
  .scope
    .sgpr centre, last_pair, row_bytes
    .free group_size_x
    .sgpr at
    .free kernarg
    .sgprs 2, pair
    .vgpr index, least
    .vgprs 2, sums
    .set table_bytes, coords
    .set difference, address
    v_mov_b32 v[nearest], 0
    s_sub_i32 s[last_pair], s[k], 2
    s_cmp_lt_i32 s[k], 2
    s_cbranch_scc1 .Lfound\@
    s_cmp_lt_i32 s[coords], 1
    s_cbranch_scc1 .Lfound\@
    s_lshl_b32 s[row_bytes], s[k], 2
    s_mul_i32 s[table_bytes], s[coords], s[row_bytes]
    s_mov_b32 s[centre], 0
    scalar_ready centre
    .exposed centre, vcc
  .Lpair\@:
    s_min_u32 s[centre], s[centre], s[last_pair]
    scalar_ready centre
    s_lshl_b32 s[at], s[centre], 2
    v_mov_b32 v[index], v[i]
    v_mov_b32 v[sums], 0
    v_mov_b32 v[sums+1], 0
  .Lcoordinate\@:
    pointer_add_v address, objects, index, 4
    global_load dword, difference+1, address
    s_load_dwordx2 s[pair:pair+1], s[clusters:clusters+1], s[at]
    add_u32 v[index], s[count], v[index]
    wait_loads_and_scalar
    .irp j, 0, 1
      v_subrev_f32 v[difference+\j], s[pair+\j], v[difference+1]
      v_fma_f32 v[sums+\j], v[difference+\j], v[difference+\j], v[sums+\j]
    .endr
    s_add_u32 s[at], s[at], s[row_bytes]
    scalar_ready at
    s_cmp_lt_u32 s[at], s[table_bytes]
    s_cbranch_scc1 .Lcoordinate\@
    s_cmp_lg_u32 s[centre], 0
    s_cbranch_scc1 .Lcompare\@
    v_mov_b32 v[least], v[sums]
  .Lcompare\@:
    .irp j, 0, 1
      add_u32 v[index], \j, s[centre]
      compare lt_f32, v[sums+\j], v[least]
      mask_ready vcc
      select v[least], v[sums+\j], v[least]
      select v[nearest], v[index], v[nearest]
    .endr
    s_add_u32 s[centre], s[centre], 2
    scalar_ready centre
    s_cmp_lt_u32 s[centre], s[k]
    s_cbranch_scc1 .Lpair\@
  .Lfound\@:
  .end_scope
.endm

; A group adds up in the LDS word `total`, with atomics between these two macros. The first saves EXEC for the second.
.macro clear_total s_saved
  if_lanes \s_saved, eq_u32, 0, v[local_id_x]
  ds_write_b32 v[local_id_x], v[local_id_x] offset:total
  end_lanes \s_saved
  barrier
.endm

; The work-item whose v[local_id_x] is `leader` stores the total at s_pointer[index]. Uses `value` and `address`.
.macro store_total s_saved, s_pointer, index, leader
  end_lanes \s_saved
  barrier
  narrow_lanes eq_u32, \leader, v[local_id_x], .Lstored\@
  v_mov_b32 v[local_id_x], 0
  ds_read_b32 v[local_id_x], v[local_id_x] offset:total
  v_mov_b32 v[value], \index
  pointer_add_v address, \s_pointer, value, 4
  wait_lds
  global_store dword, local_id_x, address
.Lstored\@:
.endm

; Moves each object to its nearest centre, and sets intermediates[g] to the number that moved in group g. A group past
; the last object stores nothing. Dynamic LDS is allowed, and not needed.
.kernel find_nearest_cluster, lean=1
  declare_search
  .arg intermediates, int*
  .builtin group_size_x
  .lds total, 4
  .sgpr first
  .mask launched
  .vgpr nearest
  .vgprs 2, address
.body
  .set i, local_id_x
  group_start first
  s_cmp_ge_i32 s[first], s[count]
  s_cbranch_scc1 .Lidle_group
  clear_total launched
  add_u32 v[i], s[first], v[local_id_x]
  .exposed first
  narrow_lanes lt_i32, v[i], s[count], .Lidle_wave
  find_nearest
  .vgpr value
  pointer_add_v address, membership, i, 4
  global_load dword, value, address
  wait_loads
  global_store dword, nearest, address
  narrow_lanes ne_u32, v[value], v[nearest]
  v_mov_b32 v[address], total
  v_mov_b32 v[value], 1
  ds_add_u32 v[address], v[value]
.Lidle_wave:
  store_total launched, intermediates, s[group_id_x], s[first]
.Lidle_group:
.end_kernel

; Sets intermediates[0] to the sum of the first `count`, in one group. `rounded` is count rounded up to a power of two.
; The group is usually that large, but any size will do, so count may pass 1024.
.kernel compute_delta, lean=1
  .arg intermediates, int*
  .arg count, uint
  .arg rounded, uint
  .builtin group_size_x
  .manual_args
  .lds total, 4
  .sgprs 2, arguments
  .sgpr limit
  .vgpr value
  .vgprs 2, address
.body
  .set next, value
  .free group_id_x
  .sgpr size
  load_args size, group_size_x
  load_args arguments, count, rounded
  s_min_u32 s[limit], s[count], s[rounded]
  load_args arguments, intermediates
  .free kernarg
  .mask saved
  clear_total saved
  v_mov_b32 v[next], v[local_id_x]
  narrow_lanes lt_u32, v[next], s[limit]
.Ladd:
  pointer_add_v address, intermediates, next, 4
  global_load dword, address+1, address
  add_u32 v[next], s[group_size_x], v[next]
  wait_loads
  v_mov_b32 v[address], total
  ds_add_u32 v[address], v[address+1]
  narrow_lanes lt_u32, v[next], s[limit]
  s_cbranch_execnz .Ladd
  store_total saved, intermediates, 0, 0
.end_kernel

; Sets membership[i] to the centre nearest to object i.
.kernel predict, lean=1
  declare_search
  .builtin group_size_x
  .vgpr nearest
  .vgprs 2, address
.body
  .set i, local_id_x
  global_id i
  narrow_lanes lt_i32, v[i], s[count], .Lidle
  find_nearest
  pointer_add_v address, membership, i, 4
  global_store dword, nearest, address
.Lidle:
.end_kernel
