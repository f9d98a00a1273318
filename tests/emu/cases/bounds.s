; case: the last byte of a buffer
start
s_load_dwordx2 s[20:21], s[0:1], 16
s_waitcnt lgkmcnt(0)
v_or_b32 v4, s20, 3
v_mov_b32 v5, s21
flat_load_ubyte v6, v[4:5]

; case: one byte more
; options: stops
start
s_load_dwordx2 s[20:21], s[0:1], 16
s_waitcnt lgkmcnt(0)
v_or_b32 v4, s20, 3
v_mov_b32 v5, s21
flat_load_ushort v6, v[4:5] ; error: bounds "lane 0" "2 bytes"

; case: a freed buffer
; options: stops
start
s_load_dwordx2 s[20:21], s[0:1], 24
s_waitcnt lgkmcnt(0)
s_load_dword s22, s[20:21], 0 ; error: bounds "after it was freed"

; case: a carry is added
start
s_load_dwordx2 s[20:21], s[0:1], 8
s_waitcnt lgkmcnt(0)
s_add_u32 s20, s20, 8192
s_addc_u32 s21, s21, 0
s_load_dword s22, s[20:21], 0

; case: a carry is dropped
; options: stops
start
s_load_dwordx2 s[20:21], s[0:1], 8
s_waitcnt lgkmcnt(0)
s_add_u32 s20, s20, 8192
s_load_dword s22, s[20:21], 0 ; error: bounds "carry was dropped"

; case: a borrow is dropped
; options: stops
start
s_sub_u32 s90, s90, 4
v_mov_b32 v100, s90
out v0 ; error: bounds "borrow"

; case: the end of LDS, with its dynamic part
; options: dynamic-lds=8 waves=1
start
v_mov_b32 v4, 4100
ds_write_b32 v4, v0

; case: past the end of LDS
; options: dynamic-lds=8 waves=1 stops
start
v_mov_b32 v4, 4104
ds_write_b8 v4, v0 ; error: bounds "LDS address 0x1008"

; case: more LDS than the target has
; options: dynamic-lds=163840 stops
; error: launch "bytes of LDS"

; case: the end of scratch
.amdhsa_private_segment_fixed_size 16
start_with_scratch
v_mov_b32 v4, 15
private store_byte, v0, 0, v4

; case: past the end of scratch
; options: stops
.amdhsa_private_segment_fixed_size 16
start_with_scratch
v_mov_b32 v4, 16
private store_byte, v0, 0, v4 ; error: bounds "scratch address 0x10"

; case: the range check drops what would be out of bounds
start
resource 64
v_lshlrev_b32 v4, 16, v0
buffer_load_dword v5, v4, s[8:11], s12 offen
buffer_store_dword v5, v4, s[8:11], s12 offen

; case: a resource for GCN on RDNA
; targets: wave32
start
resource 4096, 0x00027000
buffer_load_dword v5, v99, s[8:11], s12 offen ; error: resource "stride of 0" "use 0x310"

; case: a resource for RDNA on GCN
; targets: gfx900..gfx950
start
resource 4096, 0x31014000
buffer_load_dword v5, v99, s[8:11], s12 offen ; error: resource "reserved bits" "use 0x00020000"

; case: a resource with no resource level
start
; targets: wave32
resource 4096, 0x30014000
buffer_load_dword v5, v99, s[8:11], s12 offen ; error: resource "bit 24" on gfx1030

; case: a resource with no format
start
resource 4096, 0
buffer_store_dword v0, v99, s[8:11], s12 offen ; error: resource "its format is 0"

; case: an empty resource
start
resource 0, 0
buffer_store_dword v0, v99, s[8:11], s12 offen

; case: a resource that is no buffer
; options: stops
start
resource 4096, (RAW|0x80000000)
buffer_store_dword v0, v99, s[8:11], s12 offen ; error: resource "not a buffer"

; case: a workgroup of the required size
; metadata: .reqd_workgroup_size: [256, 1, 1]
; targets: !wave32
; options: waves=4
start

; case: a workgroup of another size
; metadata: .reqd_workgroup_size: [256, 1, 1]
start ; error: group-size "requires 256x1x1"

; case: a workgroup past the largest size
; options: waves=16 stops
; error: launch "may have 1 to 256"

; case: a wave spins while the other waits at a barrier
; options: stops
start
only_in_wave 0, 2f
1: s_branch 1b ; error: endless ; note: "wave 0"
2: s_nop 0
barrier ; note: "wave 1" "waits at this barrier"

; case: a wave ends while the other waits at a barrier
start
only_in_wave 1, 1f
barrier
1:

; case: a wait with no signal
; targets: split_barriers
; options: stops
s_barrier_wait -1 ; error: endless "deadlock"

; case: an index in M0 that reaches the last VGPR, and one past it
; targets: gfx803 gfx1030..gfx1201
.amdhsa_next_free_vgpr 112
start
s_mov_b32 m0, 11
v_movreld_b32 v100, v0
s_mov_b32 m0, 12
v_movreld_b32 v100, v0 ; error: registers "at most 11"

; case: a compiler's index past the VGPRs
; targets: gfx803 gfx1030..gfx1201
; options: compiled
start
s_mov_b32 m0, 250
v_movreld_b32 v100, v0 ; warning: registers

; case: a resource for RDNA on gfx803
; targets: gfx803
start
resource 4096, 0x31014000
buffer_load_dword v5, v99, s[8:11], s12 offen ; error: resource "memory type" "use 0x00020000"

; case: an uncached resource on gfx803
; targets: gfx803
start
resource 4096, 0x1100f000
buffer_load_dword v5, v99, s[8:11], s12 offen

; case: the swizzle bit of older targets
; targets: gfx1100 gfx1201
start
resource 4096
s_bitset1_b32 s9, 31
buffer_load_dword v5, v99, s[8:11], s12 offen ; error: resource "reserved value 2"
s_xor_b32 s9, s9, 0xc0000000
buffer_load_dword v5, v99, s[8:11], s12 offen

; case: a store into the arguments, after loads from them
start
s_add_u32 s20, s0, 24
s_addc_u32 s21, s1, 0
v_mov_b32 v4, s20
v_mov_b32 v5, s21
.rept 16
  flat_load_dword v6, v[4:5]
.endr
flat_store_dword v[4:5], v0 ; error: argument-store "byte 24 of the kernel's arguments" "(2 times)"
flat_atomic_add v[4:5], v0 ; error: argument-store

; case: a misaligned scalar load
start
s_add_u32 s20, s89, 2
s_load_dword s21, s[90:91], s20 ; warning: scalar-alignment "drops its low bits"
s_load_dword s21, s[0:1], s20 ; error: scalar-alignment
s_lshl_b32 s20, s20, 2
s_load_dword s21, s[0:1], s20

; case: a flat load that reaches LDS with a wait for vmcnt only
; targets: gfx803
start
ds_write_b32 v99, v0
v_mov_b32 v4, v99
v_mov_b32 v5, 0x10000
flat_load_dword v6, v[4:5] ; error: wait "reaches LDS"
s_waitcnt vmcnt(0)
out v6 ; note: "read here"
flat_load_dword v6, v[4:5]
s_waitcnt vmcnt(0) lgkmcnt(0)
out v6
flat_load_dword v6, v[100:101]
s_waitcnt vmcnt(0)
out v6
