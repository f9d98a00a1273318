; rules: lds-race lds-barrier lds-same-value lds-direct

; case: an exchange with a barrier
; options: waves=4 groups=2
start
v_xor_b32 v4, 4 * WAVE, v99
ds_write_b32 v99, v0
barrier
ds_read_b32 v5, v4

; case: an exchange without one
; options: groups=3
start
v_xor_b32 v4, 4 * WAVE, v99
ds_write_b32 v99, v0 ; note: "writes it here"
wait_lds
ds_read_b32 v5, v4 ; error: lds-race "reads LDS address" "no barrier" "(3 times)"

; case: the writer happens to run first
start
only_in_wave 0, 1f
ds_write_b32 v99, v0 ; note: "wave 0 writes it here"
s_endpgm
1: v_mov_b32 v4, 8
ds_read_b32 v5, v4 ; error: lds-race "wave 1 reads LDS address 0x8"

; case: the reader happens to run first
start
only_in_wave 1, 1f
ds_write_b32 v99, v0 ; note: "wave 1 writes it here"
s_endpgm
1: v_mov_b32 v4, 4 * WAVE
ds_read_b32 v5, v4 ; error: lds-race "wave 0 reads"

; case: a buffer is refilled with no barrier
start
v_xor_b32 v4, 4 * WAVE, v99
s_mov_b32 s20, 3
1: ds_write_b32 v99, v0 ; note: "writes it here"
barrier
ds_read_b32 v5, v4 ; error: lds-race
wait_lds
s_sub_u32 s20, s20, 1
s_cmp_lg_u32 s20, 0
s_cbranch_scc1 1b

; case: two buffers take turns
start
v_xor_b32 v4, 4 * WAVE, v99
s_mov_b32 s20, 4
1: ds_write_b32 v99, v0
barrier
ds_read_b32 v5, v4
v_xor_b32 v4, 2048, v4
v_xor_b32 v99, 2048, v99
s_sub_u32 s20, s20, 1
s_cmp_lg_u32 s20, 0
s_cbranch_scc1 1b

; case: two waves share a slot
start
v_and_b32 v4, 4 * WAVE - 1, v99
ds_write_b32 v4, v0 ; error: lds-race "writes LDS address 0x0"

; case: and store one value
start
v_and_b32 v4, 4 * WAVE - 1, v99
ds_write_b32 v4, v4 ; warning: lds-same-value
ds_read_b32 v5, v4 ; warning: lds-same-value

; case: the same accesses store one value in one workgroup, and two in the next
; options: groups=2
start
v_mov_b32 v4, 0
s_and_b32 s20, s88, s89
v_mov_b32 v5, s20
ds_write_b32 v4, v5 ; warning: lds-same-value ; error: lds-race

; case: the same instructions race only in a later workgroup
; options: groups=3
start
v_and_b32 v4, WAVE - 1, v0
v_lshlrev_b32 v4, 4, v4
s_cmp_eq_u32 s88, 2
s_cselect_b32 s20, 0, 4
s_mul_i32 s20, s20, s89
v_or_b32 v4, s20, v4
ds_write_b32 v4, v0 ; error: lds-race "(1 times)"

; case: waves write neighbouring bytes
; options: waves=4
start
v_and_b32 v4, 4 * WAVE - 1, v99
v_or_b32 v4, s89, v4
ds_write_b8 v4, v0
ds_read_u8 v5, v4

; case: and one reads a byte too many
; options: waves=4
start
v_and_b32 v4, 4 * WAVE - 1, v99
v_or_b32 v5, s89, v4
ds_write_b8 v5, v0
only_in_wave 0, 1f
ds_read_u16 v5, v4 ; error: lds-race "address 0x1, which wave 1 writes"
1:

; case: lanes of one wave do not race
start
v_xor_b32 v4, 4, v99
ds_write_b32 v99, v0
ds_read_b32 v5, v4
v_and_b32 v4, ~15, v99
ds_write_b32 v4, v0

; case: atomics do not race with each other
start
v_mov_b32 v4, 0
ds_add_u32 v4, v0
ds_max_rtn_u32 v5, v4, v0
barrier
ds_read_b32 v5, v4

; case: a histogram is read too soon
start
v_and_b32 v4, 12, v99
ds_add_u32 v4, v0 ; note: "updates it here"
ds_read_b32 v5, v99 ; error: lds-race
wait_lds
v_cmp_eq_u32 0, v5
s_cbranch_vccz 1f
1:

; case: a histogram is cleared too late
start
v_and_b32 v4, 12, v99
ds_write_b32 v99, v0
ds_add_u32 v4, v0 ; error: lds-race

; case: a load guesses the value for an atomic
start
v_mov_b32 v4, 0
ds_read_b32 v5, v4
wait_lds
v_cmp_gt_u32 v0, v5
s_cbranch_vccnz 1f
ds_min_u32 v4, v0
1:

; case: a barrier with a store pending
start
v_xor_b32 v4, 4 * WAVE, v99
ds_write_b32 v99, v0 ; note: "writes it here"
bare_barrier ; note: "still be in flight at this barrier"
ds_read_b32 v5, v4 ; error: lds-barrier "0" "before the barrier"

; case: a barrier with a load pending
start
v_xor_b32 v4, 4 * WAVE, v99
ds_read_b32 v5, v4 ; note: "reads it here"
bare_barrier
ds_write_b32 v99, v0 ; error: lds-barrier

; case: a wait that is one short
start
v_xor_b32 v4, 4 * WAVE, v99
ds_write_b32 v99, v0
ds_write_b32 v99, v0 offset:1024 ; note: "writes it here"
ds_swizzle_b32 v6, v0
wait_lds 2
bare_barrier
ds_read_b32 v5, v4
ds_read_b32 v5, v4 offset:1024 ; error: lds-barrier

; case: what is pending is not touched
start
v_xor_b32 v4, 4 * WAVE, v99
ds_write_b32 v99, v0
ds_write_b32 v99, v0 offset:1024
wait_lds 1
bare_barrier
ds_read_b32 v5, v4
barrier
ds_read_b32 v5, v4 offset:1024

; case: a wave that has ended is finished
start
only_in_wave 1, 1f
ds_write_b32 v99, v0
s_endpgm
1: barrier
ds_read_b32 v5, v99 offset:4 * WAVE

; case: a store between the signal and the wait
; targets: split_barriers
start
v_xor_b32 v4, 4 * WAVE, v99
s_barrier_signal -1 ; note: "after this signal"
ds_write_b32 v99, v0 ; note: "writes it here"
wait_lds
s_barrier_wait -1
ds_read_b32 v5, v4 ; error: lds-barrier

; case: the last wave to signal reads before its wait
; targets: split_barriers
start
v_xor_b32 v4, 4 * WAVE, v99
ds_write_b32 v99, v0
wait_lds
s_barrier_signal -1
only_in_wave 1, 1f
ds_read_b32 v5, v4 ; error: lds-race
1: s_barrier_wait -1

; case: its own data between the signal and the wait
; targets: split_barriers
start
v_xor_b32 v4, 4 * WAVE, v99
ds_write_b32 v99, v0
wait_lds
s_barrier_signal -1
ds_read_b32 v5, v99
s_barrier_wait -1
ds_read_b32 v5, v4

; case: a long epoch with a race between its ends
start
only_in_wave 0, 1f
ds_write_b32 v99, v0 offset:2048 ; note: "writes it here"
1: s_mov_b32 s20, 3000
2: ds_write_b32 v99, v0
ds_read_b32 v5, v99
s_sub_u32 s20, s20, 1
s_cmp_lg_u32 s20, 0
s_cbranch_scc1 2b
v_mov_b32 v4, 0
ds_read_b32 v5, v4 offset:2048 ; error: lds-race

; case: through a flat address
; targets: !gfx803
start
s_mov_b64 s[20:21], src_shared_base
v_and_b32 v4, 4 * WAVE - 1, v99
v_mov_b32 v5, s21
flat_store_dword v[4:5], v0 ; error: lds-race

; case: a race is reported although the launch is stopped
; options: stops
start
v_and_b32 v4, 4 * WAVE - 1, v99
ds_write_b32 v4, v0 ; error: lds-race
only_in_wave 1, 1f
s_trap 2
1:

; case: waived at the other place
start
v_xor_b32 v4, 4 * WAVE, v99
ds_write_b32 v99, v0 ; gcnkit-allow: lds-race
ds_read_b32 v5, v4

; case: a partial wait covers a direct load
; targets: direct_to_lds
start
resource 4096
s_mul_i32 m0, s89, 4 * WAVE
buffer_load_dword v99, s[8:11], 0 offen lds
buffer_load_dword v99, s[8:11], 0 offen offset:1024 lds ; note: "loaded here"
buffer_load_dword v6, v99, s[8:11], 0 offen
s_mov_b32 m0, -1
s_waitcnt vmcnt(2)
ds_read_b32 v5, v99
ds_read_b32 v5, v99 offset:1024 ; error: lds-direct "s_waitcnt vmcnt(1)"
s_waitcnt vmcnt(1)
ds_read_b32 v5, v99 offset:1024

; case: a direct load is pending at a barrier
; targets: direct_to_lds
start
resource 4096
v_xor_b32 v4, 4 * WAVE, v99
s_mul_i32 m0, s89, 4 * WAVE
buffer_load_dword v99, s[8:11], 0 offen lds
buffer_load_dword v99, s[8:11], 0 offen offset:1024 lds ; note: "writes it here"
s_mov_b32 m0, -1
s_waitcnt vmcnt(1)
barrier
ds_read_b32 v5, v4
ds_read_b32 v5, v4 offset:1024 ; error: lds-barrier "s_waitcnt vmcnt(0)"

; case: only a later group skips the barrier
; options: groups=4
start
v_xor_b32 v4, 4 * WAVE, v99
ds_write_b32 v99, v0 ; note: "writes it here"
wait_lds
s_cmp_eq_u32 s88, 3
s_cbranch_scc1 1f
barrier
1: ds_read_b32 v5, v4 ; error: lds-race "(1 times)"

; case: only a later group leaves its store in flight
; options: groups=4
start
v_xor_b32 v4, 4 * WAVE, v99
ds_write_b32 v99, v0 ; note: "writes it here"
s_cmp_eq_u32 s88, 3
s_cbranch_scc1 1f
wait_lds
1: bare_barrier ; note: "in flight at this barrier"
ds_read_b32 v5, v4 ; error: lds-barrier "(1 times)"

; case: waves at different barriers, of which one goes on to store
start
only_in_wave 0, 1f
barrier
ds_read_b32 v5, v99 offset:4 * WAVE ; note: "reads it here"
s_endpgm
1: barrier
ds_write_b32 v99, v0 ; error: lds-race

; case: both waves add one without an atomic, and so store the same sum
start
v_mov_b32 v4, 0
only_in_wave 0, 1f
ds_write_b32 v4, v4
1: barrier
ds_read_b32 v5, v4 ; note: "reads it here"
wait_lds
v_or_b32 v5, 1, v5
ds_write_b32 v4, v5 ; error: lds-race ; warning: lds-same-value

; case: only a later group has lanes that move their address
; options: groups=4
start
v_mov_b32 v4, v99
v_xor_b32 v6, 4 * WAVE, v99
s_mov_b64 s[20:21], exec
s_cmp_eq_u32 s88, 3
s_cselect_b64 exec, exec, 0
v_mov_b32 v4, v6
s_mov_b64 exec, s[20:21]
ds_write_b32 v99, v0 ; note: "writes it here"
ds_read_b32 v5, v4 ; error: lds-race "(1 times)"

; case: only a later group takes the branch that moves its address
; options: groups=4
start
v_mov_b32 v4, v99
s_cmp_lg_u32 s88, 3
s_cbranch_scc1 1f
v_xor_b32 v4, 4 * WAVE, v99
1: ds_write_b32 v99, v0 ; note: "writes it here"
ds_read_b32 v5, v4 ; error: lds-race "(1 times)"

; case: an address comes from the first lane when none is active, and differs in a later group
; options: groups=3
start
s_lshr_b32 s20, s88, 1
v_mov_b32 v5, s20
lanes 0
v_mov_b32 v5, 0
v_readfirstlane_b32 s20, v5
lanes -1, -1
s_mul_i32 s20, s20, 4 * WAVE
v_xor_b32 v4, s20, v99
ds_write_b32 v99, v0 ; note: "writes it here"
ds_read_b32 v5, v4 ; error: lds-race "(1 times)"

; case: an address comes from rounding, which differs in a later group
; options: groups=3
start
s_lshr_b32 s20, s88, 1
s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s20
v_mov_b32 v5, 1.0
v_add_f32 v5, 0x30000000, v5
v_and_b32 v5, 1, v5
v_mul_u32_u24 v5, 4 * WAVE, v5
v_xor_b32 v4, v5, v99
ds_write_b32 v99, v0 ; note: "writes it here"
ds_read_b32 v5, v4 ; error: lds-race "(1 times)"
