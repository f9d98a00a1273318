; rules: lds-race lds-barrier lds-same-value lds-direct

; case: a flag hands data from a later wave to an earlier one, and back
start
v_mov_b32 v4, 0
v_mov_b32 v6, 1
v_lshlrev_b32 v7, 2, s89
v_xor_b32 v8, 4, v7
ds_write_b32 v7, v4
barrier
only_in_wave 0, 2f
1: ds_read_b32 v5, v8
wait_lds
v_cmp_eq_u32 0, v5
s_cbranch_vccnz 1b
2: ds_write_b32 v4, v0 offset:64
ds_write_b32 v7, v6
3: ds_read_b32 v5, v8
wait_lds
v_cmp_eq_u32 0, v5
s_cbranch_vccnz 3b
ds_read_b32 v5, v4 offset:64

; case: the flag is already set at the first look, which is peeled off
start
v_mov_b32 v4, 0
v_mov_b32 v6, 1
ds_write_b32 v99, v4
barrier
only_in_wave 0, 1f
ds_write_b32 v4, v0 offset:64
ds_write_b32 v4, v6
s_endpgm
1: ds_read_b32 v5, v4
wait_lds
v_cmp_eq_u32 0, v5
s_cbranch_vccz 3f
2: s_sleep 1
ds_read_b32 v5, v4
wait_lds
v_cmp_eq_u32 0, v5
s_cbranch_vccnz 2b
3: ds_read_b32 v5, v4 offset:64

; case: the data is stored after its flag
start
v_mov_b32 v4, 0
v_mov_b32 v6, 1
ds_write_b32 v99, v4
barrier
only_in_wave 0, 1f
ds_write_b32 v4, v6
ds_write_b32 v4, v0 offset:64 ; note: "writes it here"
s_endpgm
1: ds_read_b32 v5, v4
wait_lds
v_cmp_eq_u32 0, v5
s_cbranch_vccnz 1b
ds_read_b32 v5, v4 offset:64 ; error: lds-race

; case: a search through LDS is no flag
start
ds_write_b32 v99, v0
v_mov_b32 v4, 1
1: v_lshlrev_b32 v4, 1, v4
v_lshlrev_b32 v6, 2, v4
ds_read_b32 v5, v6 ; error: lds-race
wait_lds
v_cmp_gt_u32 WAVE, v5
s_cbranch_vccnz 1b

; case: a loop's bound is no flag
start
v_mov_b32 v4, 0
v_mov_b32 v6, 3
s_mov_b32 s20, 0
only_in_wave 0, 1f
ds_write_b32 v4, v6 ; note: "writes it here"
1: ds_read_b32 v5, v4 ; error: lds-race
wait_lds
s_add_u32 s20, s20, 1
v_cmp_lt_u32 s20, v5
s_cbranch_vccnz 1b

; case: a flag is awaited for each value of an outer loop's counter, and the tries are counted
start
v_mov_b32 v4, 0
v_mov_b32 v6, 3
s_mov_b32 s20, 0
s_mov_b32 s21, 0
ds_write_b32 v99, v4
barrier
only_in_wave 1, 1f
ds_write_b32 v4, v6
s_endpgm
1: s_sleep 1
ds_read_b32 v5, v4
wait_lds
v_cmp_lt_u32 s20, v5
s_cbranch_vccz 2f
s_add_u32 s20, s20, 1
s_cmp_lt_u32 s20, 3
s_cbranch_scc1 1b
s_endpgm
2: s_add_u32 s21, s21, 1
s_cmp_lt_u32 s21, 100000
s_cbranch_scc1 1b

; case: what decides only an if within a loop is no flag
start
v_mov_b32 v4, 0
v_mov_b32 v6, 3
s_mov_b32 s20, 4
only_in_wave 0, 1f
ds_write_b32 v4, v6 ; note: "writes it here"
1: ds_read_b32 v5, v4 ; error: lds-race
wait_lds
v_cmp_eq_u32 0, v5
s_cbranch_vccnz 2f
out v5
2: s_sub_u32 s20, s20, 1
s_cmp_lg_u32 s20, 0
s_cbranch_scc1 1b

; case: a flag decides an if, which sets what ends the loop
start
v_mov_b32 v4, 0
v_mov_b32 v6, 3
ds_write_b32 v99, v4
barrier
only_in_wave 1, 1f
ds_write_b32 v4, v6
s_endpgm
1: s_mov_b32 s20, 0
ds_read_b32 v5, v4
wait_lds
v_cmp_eq_u32 0, v5
s_cbranch_vccnz 2f
s_mov_b32 s20, 1
2: s_cmp_eq_u32 s20, 0
s_cbranch_scc1 1b

; case: the last wave to count reads all
start
v_mov_b32 v4, 0
v_mov_b32 v6, 1
ds_write_b32 v99, v4
barrier
ds_write_b32 v99, v0 offset:1024
lanes 1
ds_add_rtn_u32 v5, v4, v6
wait_lds
v_cmp_eq_u32 1, v5
s_cbranch_vccz 1f
ds_read_b32 v5, v4 offset:1024

1:

; case: a long wait for a flag
start
v_mov_b32 v4, 0
v_mov_b32 v6, 1
ds_write_b32 v99, v4
barrier
only_in_wave 1, 2f
s_mov_b32 s20, 3000
1: ds_write_b32 v4, v0 offset:64
s_sub_u32 s20, s20, 1
s_cmp_lg_u32 s20, 0
s_cbranch_scc1 1b
ds_write_b32 v4, v6
s_endpgm
2: ds_read_b32 v5, v4
wait_lds
v_cmp_eq_u32 0, v5
s_cbranch_vccnz 2b
s_mov_b32 s20, 3000
3: ds_read_b32 v5, v4 offset:64
s_sub_u32 s20, s20, 1
s_cmp_lg_u32 s20, 0
s_cbranch_scc1 3b
