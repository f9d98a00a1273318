.include "gcnkit.inc"

.macro open_copy name
  .kernel \name
    .arg from, void*, const
    .arg to, void*
    .arg count, uint
    .vgpr at
    .vgprs 4, data
  .body
.endm

; Each work-item copies one element of `bytes`, in three ways. The resources end after `count` elements.
.macro copies load, store, bytes
  open_copy buffer_\load
    .sgprs 4, source, target
    buffer_resource source, from, s[count], \bytes
    buffer_resource target, to, s[count], \bytes
    v_mul_u32_u24 v[at], \bytes, v[local_id_x]
    buffer_load \load, data, at, source
    wait_loads
    buffer_store \store, data, at, target
  .end_kernel
  open_copy based_\load
    v_mul_u32_u24 v[at], \bytes, v[local_id_x]
    global_load \load, data, at, from
    add_u32 v[at], 2048, v[at]
    wait_loads
    global_store \store, data, at, to, -2048
  .end_kernel
  open_copy pointed_\load
    .vgprs 2, address
    pointer_add_v address, from, local_id_x, \bytes
    global_load \load, data, address
    salu s_sub_u32 s[to], s[to], 2044
    salu s_subb_u32 s[to+1], s[to+1], 0
    .vgprs 2, target
    pointer_add_v target, to, local_id_x, \bytes
    wait_loads
    global_store \store, data, target, offset=2044
  .end_kernel
.endm

copies ubyte, byte, 1
copies ushort, short, 2
copies dword, dword, 4
copies dwordx2, dwordx2, 8
copies dwordx3, dwordx3, 12
copies dwordx4, dwordx4, 16

; Four dwords a work-item: signed bytes and shorts, through a resource of `count` bytes and without one.
open_copy extend
  .sgprs 4, source
  buffer_resource source, from, s[count]
  v_lshlrev_b32 v[at], 2, v[local_id_x]
  buffer_load sbyte, data, at, source, 1
  buffer_load sshort, data+1, at, source, 2
  global_load sbyte, data+2, at, from, 1
  global_load sshort, data+3, at, from, 2
  .vgpr target
  v_lshlrev_b32 v[target], 4, v[local_id_x]
  wait_loads 2
  global_store dwordx2, data, target, to
  wait_loads
  global_store dwordx2, data+2, target, to, 8
.end_kernel

; Loads that overwrite their own address, or their neighbour's, in each order. Sums from[i] five times, and from[0].
.kernel overwritten_addresses
  .arg from, uint*, const
  .arg to, uint*
  .sgpr head
  .sgprs 4, source
  .vgpr at
  .vgprs 5, word
.body
  buffer_resource source, from, 256
  v_lshlrev_b32 v[at], 2, v[local_id_x]
  .irp i, 0, 2, 3
    v_mov_b32 v[word+\i], v[at]
  .endr
  s_load_dword s[head], s[from:from+1], 0
  global_load dword, word+1, word, from
  buffer_load dword, word, at, source
  global_load dword, word+2, word+2, from
  buffer_load dword, word+3, word+3, source
  global_load dword, word+4, at, from
  wait_loads_and_scalar
  add_u32 v[word], s[head], v[word]
  .irp i, 1, 2, 3, 4
    add_u32 v[word], v[word], v[word+\i]
  .endr
  barrier lds=0
  global_store dword, word, at, to
.end_kernel

; Applies each operation to its own cell of `cells`. The add also hands each work-item a ticket.
.kernel atomics
  .arg values, uint*, const
  .arg cells, uint*
  .arg tickets, uint*
  .vgpr at, value, zero, one, ticket
.body
  v_lshlrev_b32 v[at], 2, v[local_id_x]
  v_mov_b32 v[zero], 0
  global_load dword, value, at, values
  v_mov_b32 v[one], 1
  global_atomic add, one, zero, cells, v_old=ticket
  wait_loads
  global_store dword, ticket, at, tickets
  .set CELL, 4
  .irp op, add, sub, smin, umin, smax, umax, and, or, xor
    global_atomic \op, value, zero, cells, CELL
    .set CELL, CELL + 4
  .endr
  v_mov_b32 v[value], 6
  .irp op, inc, dec, swap
    global_atomic \op, value, zero, cells, CELL
    .set CELL, CELL + 4
  .endr
  wait_stores
.end_kernel

; Reverses the group's values three times: through fixed LDS, dynamic LDS, and global memory.
.kernel reverse
  .arg data, uint*
  .arg spare, uint*
  .group_size 200
  .lds odd, 3, 1
  .lds fixed, 800
  .dynamic_lds dynamic
  .vgpr at, mirror, value, other
.body
  v_lshlrev_b32 v[at], 2, v[local_id_x]
  sub_u32 v[mirror], 796, v[at]
  global_load dword, value, at, data
  wait_loads
  ds_write_b32 v[at], v[value] offset:fixed
  barrier
  ds_read_b32 v[value], v[mirror] offset:fixed
  wait_lds
  ds_write_b32 v[at], v[value] offset:dynamic
  barrier
  ds_read_b32 v[value], v[mirror] offset:dynamic
  ds_read_b32 v[other], v[at] offset:fixed
  wait_lds 1
  global_store dword, value, at, spare
  barrier global=1
  global_load dword, value, mirror, spare
  wait_all
  sub_u32 v[value], v[value], v[other]
  global_store dword, value, at, data
.end_kernel

; Fills a private array with id + k, reads element id % 4 back, and adds a private byte.
.kernel private_array
  .arg out, uint*
  .private flag, 1, 1
  .private array, 16
  .builtin group_size_x
  .vgpr id, at, value, small
.body
  global_id id
  private_store byte, id, offset=flag
  .irp k, 0, 1, 2, 3
    add_u32 v[value], \k, v[id]
    v_mov_b32 v[at], 4 * \k
    private_store dword, value, at, array
  .endr
  v_and_b32 v[at], 3, v[id]
  v_lshlrev_b32 v[at], 2, v[at]
  private_load dword, value, at, array
  private_load ubyte, small, offset=flag
  wait_loads
  add_u32 v[value], v[value], v[small]
  v_lshlrev_b32 v[at], 2, v[id]
  global_store dword, value, at, out
.end_kernel
