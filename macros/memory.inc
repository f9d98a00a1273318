;;; Memory
;;; `type` is the end of the GCN mnemonic: `dword`, `dwordx2`, `dwordx3` or `dwordx4`; for loads also `ubyte`, `sbyte`,
;;; `ushort` or `sshort`; for stores also `byte` or `short`. Offsets are in bytes, and `offset` is a constant. A load's
;;; result is ready after `wait_loads`. A load may overwrite an address: where XNACK could replay that, these macros
;;; put an `s_nop` between themselves. `gcnkit check` finds the same fault among instructions that you write.

.macro .gcnkit_memory_types access, dwords, types:vararg
  .irp type, \types
    .set .Lgcnkit.\access\().\type, \dwords
  .endr
.endm
.gcnkit_memory_types load, 1, ubyte, sbyte, ushort, sshort
.gcnkit_memory_types store, 1, byte, short
.irp access, load, store
  .gcnkit_memory_types \access, 1, dword
  .gcnkit_memory_types \access, 2, dwordx2
  .gcnkit_memory_types \access, 3, dwordx3
  .gcnkit_memory_types \access, 4, dwordx4
.endr

;; Makes the four SGPRs `s_buffer` a resource for `count` elements of `scale` bytes at `s_pointer`. Through it, loads past
;; the end give 0 and stores past the end are dropped. `count` is an SGPR or a constant.
;; Clobbers: nothing.
;; Range: `count * scale` is below 2^32. `buffer_slice` has no such limit.
.macro buffer_resource s_buffer:req, s_pointer:req, count:req, scale=1
  .gcnkit_check s, 4, \s_buffer
  .gcnkit_check s, 2, \s_pointer
  .gcnkit_check_operands \count
  .gcnkit_check_scale \scale
  .if (\scale) == 1
    s_mov_b32 s[\s_buffer+2], \count
  .elseif (\scale) <= 64
    s_mul_i32 s[\s_buffer+2], \count, \scale
  .else  ; an instruction holds one literal
    .gcnkit_scalar s_mov_b32, \s_buffer+2, \count
    s_mul_i32 s[\s_buffer+2], s[\s_buffer+2], \scale
  .endif
  .if (\s_buffer) != (\s_pointer)
    s_mov_b64 s[\s_buffer:\s_buffer+1], s[\s_pointer:\s_pointer+1]
  .endif
  s_mov_b32 s[\s_buffer+3], target_buffer_word3
  .gcnkit_scalar_wrote \s_buffer, 4
.endm

;; As `buffer_resource`, but offset 0 is element `first` of the array, so that a group can reach its part of an array of
;; any size. The resource covers what is left of the `count` elements, up to 2 GiB, and is empty if `first` is past them.
;; Clobbers: SCC; on gfx803, `v_tmp` and VCC if `scale` is no power of two.
;; Range: any 32-bit `first` and `count`, each an SGPR outside `s_buffer`; one of them may be a constant.
.macro buffer_slice s_buffer:req, s_pointer:req, first:req, count:req, scale=1, v_tmp
  .gcnkit_check s, 4, \s_buffer
  .gcnkit_check_operands \count
  pointer_add_s \s_buffer, \s_pointer, \first, \scale, \s_buffer+2, \v_tmp
  .gcnkit_scalar s_sub_u32, \s_buffer+2, \count, \first
  .gcnkit_scalar s_cselect_b32, \s_buffer+2, 0, s[\s_buffer+2]
  .gcnkit_scalar s_min_u32, \s_buffer+2, s[\s_buffer+2], 0x80000000 / (\scale)
  buffer_resource \s_buffer, \s_buffer, s[\s_buffer+2], \scale
.endm

;; Loads `v_dst` from `v_offset + offset` in the resource `s_buffer`.
;; Clobbers: nothing.
;; Range: `offset` is 0 to 4095, and the sum is below 2^32.
.macro buffer_load type:req, v_dst:req, v_offset:req, s_buffer:req, offset=0
  .gcnkit_buffer load, \type, \v_dst, \v_offset, \s_buffer, \offset
.endm

;; Stores `v_data` at `v_offset + offset` in the resource `s_buffer`.
;; Clobbers: nothing.
;; Range: as `buffer_load`.
.macro buffer_store type:req, v_data:req, v_offset:req, s_buffer:req, offset=0
  .gcnkit_buffer store, \type, \v_data, \v_offset, \s_buffer, \offset
  .gcnkit_stored
.endm

;; Loads `v_dst` from `s_base + v_address + offset`, where `s_base` is a pointer and `v_address` an unsigned 32-bit
;; offset. With `s_base` left out, `v_address` is a pair that holds a pointer. Nothing checks the bounds on a card.
;; Clobbers: on gfx803, VCC and the pair `v_tmp`, unless `s_base` and `offset` are both left out.
;; Range: `offset` is -2048 to 2047.
.macro global_load type:req, v_dst:req, v_address:req, s_base, offset=0, v_tmp
  .gcnkit_size_data load, \type, \v_dst
  .gcnkit_join_global load, \v_dst, .Lgcnkit.last+1, \v_address, \s_base
  .gcnkit_global load_\type, "v[\v_dst:\v_dst+.Lgcnkit.last],", "", "", \v_address, \s_base, \offset, \v_tmp
.endm

;; Stores `v_data` at an address given as to `global_load`.
;; Clobbers: as `global_load`.
;; Range: as `global_load`.
.macro global_store type:req, v_data:req, v_address:req, s_base, offset=0, v_tmp
  .gcnkit_size_data store, \type, \v_data
  .gcnkit_join_global store, \v_data, .Lgcnkit.last+1, \v_address, \s_base
  .gcnkit_global store_\type, "", ", v[\v_data:\v_data+.Lgcnkit.last]", "", \v_address, \s_base, \offset, \v_tmp
  .gcnkit_stored
.endm

;; Applies `op` with `v_data` to the dword at an address given as to `global_load`, atomically for the whole device. `op`
;; is `add`, `sub`, `smin`, `umin`, `smax`, `umax`, `and`, `or`, `xor`, `inc`, `dec` or `swap`. If `v_old` is given it gets
;; the value from before, ready after `wait_loads`; otherwise the atomic counts as a store.
;; Clobbers: as `global_load`.
;; Range: as `global_load`.
.macro global_atomic op:req, v_data:req, v_address:req, s_base, offset=0, v_old, v_tmp
  .gcnkit_check v, 1, \v_data, \v_old
  .ifb \v_old
    .gcnkit_join_global store, \v_data, 1, \v_address, \s_base
  .else
    .gcnkit_join_global load, \v_old, 1, \v_address, \s_base
  .endif
  .ifb \v_old
    .if target_generation >= 12
      .gcnkit_global atomic_\op, "", ", v[\v_data]", "scope:SCOPE_DEV", \v_address, \s_base, \offset, \v_tmp
    .else
      .gcnkit_global atomic_\op, "", ", v[\v_data]", "", \v_address, \s_base, \offset, \v_tmp
    .endif
  .elseif target_generation >= 12
    .gcnkit_global atomic_\op, "v[\v_old],", ", v[\v_data]", "th:TH_ATOMIC_RETURN scope:SCOPE_DEV", \v_address, \s_base, \offset, \v_tmp
  .elseif target_generation == 9 && has_architected_scratch  ; CDNA 3 renamed the cache bits
    .gcnkit_global atomic_\op, "v[\v_old],", ", v[\v_data]", "sc0", \v_address, \s_base, \offset, \v_tmp
  .else
    .gcnkit_global atomic_\op, "v[\v_old],", ", v[\v_data]", "glc", \v_address, \s_base, \offset, \v_tmp
  .endif
.endm

;; Loads `v_dst` from the work-item's private memory at `v_address + offset`; `v_address` may be left out.
;; Clobbers: nothing.
;; Range: one dword or less, aligned to its size; `offset` is 0 to 4095.
.macro private_load type:req, v_dst:req, v_address, offset=0
  .gcnkit_private load, \type, \v_dst, "v[\v_dst],", "", \v_address, \offset
.endm

;; Stores `v_data` in the work-item's private memory at `v_address + offset`; `v_address` may be left out.
;; Clobbers: nothing.
;; Range: as `private_load`.
.macro private_store type:req, v_data:req, v_address, offset=0
  .gcnkit_private store, \type, \v_data, "", "v[\v_data],", \v_address, \offset
.endm

; Sets .Lgcnkit.last to the index of the data's last dword.
.macro .gcnkit_size_data access, type, v_data
  .ifndef ".Lgcnkit.\access\().\type"
    .error "'\type' is not a type to \access; the type comes first, as in dword, dwordx4, ubyte (a load) or byte (a store)"
    .end
  .endif
  .set .Lgcnkit.last, .Lgcnkit.\access\().\type - 1
  .irp dwords, 1, 2, 3, 4
    .if \dwords == .Lgcnkit.last + 1
      .gcnkit_check v, \dwords, \v_data
    .endif
  .endr
.endm

.macro .gcnkit_check_offset offset, least, most
  .gcnkit_check_operands \offset
  .gcnkit_require "(\offset) >= \least && (\offset) <= \most", "the offset \offset is not between \least and \most"
.endm

.macro .gcnkit_stored
  .if .Lgcnkit.last > 1
    .gcnkit_for_neighbours store_data_free
  .endif
.endm

.macro .gcnkit_buffer access, type, v_data, v_offset, s_buffer, offset
  .gcnkit_size_data \access, \type, \v_data
  .gcnkit_check v, 1, \v_offset
  .gcnkit_check s, 4, \s_buffer
  .gcnkit_check_offset \offset, 0, 4095
  .gcnkit_join_clause \access, \v_data, .Lgcnkit.last+1, \v_offset, 1
  .if target_generation >= 12
    buffer_\access\()_\type v[\v_data:\v_data+.Lgcnkit.last], v[\v_offset], s[\s_buffer:\s_buffer+3], null offen offset:\offset
  .else
    buffer_\access\()_\type v[\v_data:\v_data+.Lgcnkit.last], v[\v_offset], s[\s_buffer:\s_buffer+3], 0 offen offset:\offset
  .endif
.endm

.macro .gcnkit_join_global access, v_data, dwords, v_address, s_base
  .ifb \s_base
    .gcnkit_join_clause \access, \v_data, \dwords, \v_address, 2
  .else
    .gcnkit_join_clause \access, \v_data, \dwords, \v_address, 1
  .endif
.endm

; `before` and `after` are the operands on either side of the address.
.macro .gcnkit_global op, before, after, modifiers, v_address, s_base, offset, v_tmp
  .gcnkit_check_offset \offset, -2048, 2047
  .ifb \s_base
    .gcnkit_check v, 2, \v_address
  .else
    .gcnkit_check v, 1, \v_address
    .gcnkit_check s, 2, \s_base
  .endif
  .if !has_global_instructions
    .gcnkit_flat_address \v_address, \s_base, \offset, \v_tmp
    flat_\op \before v[.Lgcnkit.flat:.Lgcnkit.flat+1] \after \modifiers
    .exitm
  .endif
  .ifb \s_base
    global_\op \before v[\v_address:\v_address+1] \after, off offset:\offset \modifiers
  .else
    global_\op \before v[\v_address] \after, s[\s_base:\s_base+1] offset:\offset \modifiers
  .endif
.endm

; Sets .Lgcnkit.flat to a pair that holds the whole address.
.macro .gcnkit_flat_address v_address, s_base, offset, v_tmp
  .set .Lgcnkit.flat, \v_address
  .ifnb \s_base
    .gcnkit_borrow .Lgcnkit.flat, v, 2, \v_tmp
    v_mov_b32 v[.Lgcnkit.flat+1], s[\s_base+1]
    add_carry_out v[.Lgcnkit.flat], s[\s_base], v[\v_address]
    add_carry_in v[.Lgcnkit.flat+1], 0, v[.Lgcnkit.flat+1]
  .endif
  .if \offset
    .set .Lgcnkit.base, .Lgcnkit.flat
    .gcnkit_borrow .Lgcnkit.flat, v, 2, \v_tmp
    add_carry_out v[.Lgcnkit.flat], \offset, v[.Lgcnkit.base]
    add_carry_in v[.Lgcnkit.flat+1], (\offset)<0, v[.Lgcnkit.base+1]
  .endif
.endm

.macro .gcnkit_private access, type, v_data, before, after, v_address, offset
  .gcnkit_size_data \access, \type, \v_data
  .gcnkit_check v, 1, \v_address
  .gcnkit_check_offset \offset, 0, 4095
  .gcnkit_require ".Lgcnkit.last == 0", "private memory is reached one dword at a time"
  .gcnkit_require ".Lgcnkit.private > 0", "the kernel has no private memory: declare some with .private"
  .ifb \v_address
    .gcnkit_join_clause \access, \v_data, 1, 0, 0
  .else
    .gcnkit_join_clause \access, \v_data, 1, \v_address, 1
  .endif
  .if has_architected_scratch
    .ifb \v_address
      scratch_\access\()_\type \before off, \after off offset:\offset
    .else
      scratch_\access\()_\type \before v[\v_address], \after off offset:\offset
    .endif
  .else
    .ifb \v_address
      buffer_\access\()_\type v[\v_data], off, s[0:3], 0 offset:\offset
    .else
      buffer_\access\()_\type v[\v_data], v[\v_address], s[0:3], 0 offen offset:\offset
    .endif
  .endif
.endm
