; case: LDS that nothing wrote
start
ds_read_b32 v5, v99 offset:16 ; note: "LDS address 0x10"
wait_lds
out v5 ; error: unwritten

; case: LDS that is read but not used
start
ds_write_b32 v99, v0
ds_read2st64_b32 v[4:5], v99 offset1:4
wait_lds
out v4

; case: one slot is left out
; options: waves=1 groups=3
start
lanes 0xffffffdf, -1
ds_write_b32 v99, v0
lanes -1, -1
ds_read_b32 v5, v99 ; note: "LDS address 0x14"
wait_lds
out v5 ; error: unwritten "in lane 5" "(3 times)"

; case: what an earlier workgroup wrote
; options: waves=1 groups=2
start
s_cmp_lg_u32 s88, 0
s_cbranch_scc1 1f
ds_write_b32 v99, v0
1: ds_read_b32 v5, v99
wait_lds
out v5 ; error: unwritten "(1 times)"

; case: padded rows, of which only the data is read
start
v_mul_u32_u24 v4, 12, v0
ds_write2_b32 v4, v0, v0 offset1:1
ds_read_b32 v5, v4 offset:4
ds_read_b32 v6, v4 offset:8 ; note: "LDS address 0x8"
wait_lds
out v5
out v6 ; error: unwritten

; case: one byte of a dword
start
ds_write_b8 v99, v0
ds_read_u8 v5, v99
ds_read_b32 v6, v99 ; note: "LDS address 0x1"
wait_lds
out v5
v_and_b32 v5, 0xff, v6
out v5
out v6 ; error: unwritten

; case: a register's marks pass through LDS to another wave
start
ds_write_b32 v99, v5 ; note: "comes from v5"
barrier
v_xor_b32 v4, 4 * WAVE, v99
ds_read_b32 v6, v4
wait_lds
out v6 ; error: unwritten

; case: and are overwritten there
start
ds_write_b32 v99, v5
ds_write_b32 v99, v0
ds_read_b32 v6, v99
wait_lds
out v6

; case: a histogram that is not cleared
start
ds_add_u32 v99, v0
ds_read_b32 v5, v99
wait_lds
out v5 ; error: unwritten

; case: an exchange writes, and returns what was there
start
ds_wrxchg_rtn_b32 v5, v99, v0 ; note: "LDS address 0x0"
ds_read_b32 v6, v99
wait_lds
out v6
out v5 ; error: unwritten

; case: half a register from LDS
; targets: !gfx803
start
v_mov_b32 v5, 0
ds_read_u16_d16_hi v5, v99
wait_lds
flat_store_short v[100:101], v5
out v5 ; error: unwritten

; case: scratch that nothing wrote
.amdhsa_private_segment_fixed_size 16
start_with_scratch
private store_dword, v0, 4
private load_dwordx2, v[4:5], 4 ; note: "scratch address 0x8"
out v4
out v5 ; error: unwritten

; case: a spill of lanes that were never written
.amdhsa_private_segment_fixed_size 16
start_with_scratch
lanes 0xff
v_mov_b32 v5, 1
lanes -1, -1
private store_dword, v5, 8 ; note: "comes from v5"
v_mov_b32 v5, 2
private load_dword, v5, 8
lanes 0xff
out v5
lanes 0x1ff
out v5 ; error: unwritten "in lane 8"

; case: a private array, indexed by each lane
.amdhsa_private_segment_fixed_size 16
start_with_scratch
v_and_b32 v4, 12, v99
private store_byte, v0, 1, v4
private load_ubyte, v5, 1, v4
out v5
private load_ubyte, v5, 1 ; note: "scratch address 0x0"
out v5 ; error: unwritten "in lane 1 and"

; case: an argument that the host did not pass
; options: passed=20
start
s_load_dwordx2 s[20:21], s[0:1], 16 ; note: "byte 20 of the arguments, and the host passed 20 bytes"
s_waitcnt lgkmcnt(0)
v_mov_b32 v5, s20
out v5
v_mov_b32 v5, s21
out v5 ; error: unwritten

; case: the same, by a vector load
; options: passed=8
; metadata: .args: [{.offset: 0, .size: 8, .value_kind: by_value}, {.offset: 8, .size: 4, .value_kind: by_value}]
start
v_mov_b32 v4, s0
v_mov_b32 v5, s1
flat_load_dwordx3 v[6:8], v[4:5] ; note: "byte 8 of the arguments"
out v7
out v8 ; error: unwritten

; case: a hidden argument is the runtime's to pass
; options: passed=8
; metadata: .args: [{.offset: 8, .size: 4, .value_kind: hidden_block_count_x}]
start
s_load_dword s20, s[0:1], 8
s_waitcnt lgkmcnt(0)
v_mov_b32 v5, s20
out v5

; case: a scalar load that is widened past a small object
start
s_load_dwordx2 s[20:21], s[0:1], 16
s_waitcnt lgkmcnt(0)
s_load_dwordx4 s[24:27], s[20:21], 0 ; note: "past the end of an allocation of 4 bytes"
s_waitcnt lgkmcnt(0)
v_mov_b32 v5, s24
out v5
v_mov_b32 v5, s25
out v5 ; error: unwritten

; case: an atomic on one half of a dword, as a compare-and-swap
; targets: gfx803..gfx1030
start
ds_write_b16 v99, v0
ds_read_b32 v4, v99
1: wait_lds
v_xor_b32 v5, 1, v4
ds_cmpst_rtn_b32 v6, v99, v4, v5
wait_lds
v_cmp_ne_u32 v4, v6
v_mov_b32 v4, v6
s_cbranch_vccnz 1b
ds_read_u16 v5, v99 offset:2
wait_lds
out v5 ; error: unwritten

; case: the value that LDS starts with is stored on purpose
start
v_mov_b32 v4, 0x7fdead7f
ds_write_b32 v99, v4
ds_write_b16 v99, v4 offset:1024
ds_read_b32 v5, v99
ds_read_u16 v6, v99 offset:1024
out v5
out v6

; case: half of a dword of LDS is written
start
ds_write_b16 v99, v0 offset:2
ds_read_u16 v5, v99 offset:2
out v5
ds_read_b32 v5, v99 ; note: "LDS address 0x0"
out v5 ; error: unwritten

; case: the high half of a dword of LDS is not
start
ds_write_b16 v99, v0
ds_read_u16 v5, v99 offset:2 ; note: "LDS address 0x2"
out v5 ; error: unwritten

; case: a misaligned load takes one unwritten byte of LDS
; targets: gfx900..gfx1201
; options: waves=1
start
ds_write_b32 v99, v0
ds_read_b32 v5, v99 offset:1 ; note: "loaded here"
out v5 ; error: unwritten "in lane"

; case: an unwritten load from LDS overwrites its address
start
v_or_b32 v5, 0x400, v99
ds_read_b32 v5, v5 ; note: "LDS address 0x400"
out v5 ; error: unwritten

; case: only a later group reads LDS that nothing wrote
; options: groups=4
start
ds_write_b32 v99, v0
barrier
s_lshr_b32 s20, s88, 1
s_and_b32 s20, s20, s88
s_lshl_b32 s20, s20, 10
v_or_b32 v4, s20, v99
ds_read_b32 v5, v4 ; note: "loaded here"
out v5 ; error: unwritten "(2 times)"

; case: one byte of a dword of scratch is written
.amdhsa_private_segment_fixed_size 16
start_with_scratch
private store_byte, v0, 5
private load_ubyte, v5, 5
out v5
private load_ubyte, v5, 4 ; note: "scratch address 0x4"
out v5 ; error: unwritten

; case: the excess of a scalar load through a resource, and what replaces it
start
s_load_dwordx2 s[20:21], s[0:1], 16
s_mov_b32 s22, 16
s_mov_b32 s23, RAW
s_waitcnt lgkmcnt(0)
s_buffer_load_dwordx4 s[24:27], s[20:23], 0 ; note: "past the end of an allocation of 4 bytes"
s_waitcnt lgkmcnt(0)
s_mov_b32 s26, s25
s_mov_b32 s25, 0
s_branch 1f
1: v_mov_b32 v5, s25
out v5
v_mov_b32 v5, s26
out v5 ; error: unwritten
