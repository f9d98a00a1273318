; PIECES stretches of loads, arithmetic, branches and small loops, all inside one loop. It is checked, never run.
; Registers and constants keep changing, so that few instructions are decoded from the same bytes.
.include "gcnkit.inc"

.macro piece a, b, c, number
  buffer_load_dword v[\a], v[address], s[source:source+3], s[n] offen offset:(\number * 4 % 4096)
  ds_read_b32 v[\b], v[address] offset:(\number * 4 % 2048)
  v_xor_b32 v[\c], 1000 + \number, v[\c]
  s_cmp_eq_u32 s[n], 1000 + \number
  s_cbranch_scc1 2f
1:
  v_mul_f32 v[\c], 2000 + \number, v[\c]
  v_fma_f32 v[sum], v[\c], v[sum], v[sum]
  salu s_add_u32 s[count], s[count], 1000 + \number
  s_cmp_lt_u32 s[count], s[n]
  s_cbranch_scc1 1b
2:
  s_waitcnt 0
  v_cmp_lt_f32_e32 v[\a], v[\b]
  mask_ready
  v_cndmask_b32_e32 v[\c], v[\a], v[\b]
  v_add_f32 v[\a], v[\a], v[\c]
  v_max_f32 v[\b], v[\b], v[\a]
  ds_write_b32 v[address], v[\b] offset:(\number * 8 % 2048)
  buffer_store_dword v[\a], v[address], s[source:source+3], s[n] offen offset:(\number * 8 % 4096)
.endm

.kernel long_kernel
  .arg n, uint
  .arg data, float*
  .group_size 64
  .lds tile, 4096
  .sgpr count
  .sgprs 2, top
  .sgprs 4, source
  .vgpr address, sum
  .vgprs 183, pool
.body
  buffer_resource source, data, s[n]
  s_mov_b32 s[count], 0
  v_lshlrev_b32 v[address], 2, v[local_id_x]
  v_mov_b32 v[sum], 0
  s_getpc_b64 s[top:top+1]
  .set index, 0
  .rept PIECES
    piece (pool + index % 59), (pool + 59 + index % 61), (pool + 120 + index % 63), index
    .set index, index + 1
  .endr
  s_cmp_eq_u32 s[count], 0
  s_cbranch_scc1 1f
  s_setpc_b64 s[top:top+1]
1:
.end_kernel
