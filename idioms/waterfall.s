; Gives a scalar instruction an operand that differs by lane: one pass for each distinct value. found = table[index].
.include "idiom.inc"

.idiom waterfall, in="table, index", out=found
  .sgpr current, entry
  .mask everyone, waiting
  v_lshlrev_b32 v[index], 2, v[index]
  mask_move everyone, exec
1:
  first_lane current, index
  if_lanes waiting, eq_u32, s[current], v[index]
    s_load_dword s[entry], s[array_table:array_table+1], s[current]
    wait_scalar
    v_mov_b32 v[found], s[entry]
  else_lanes waiting
  s_cbranch_execnz 1b
  end_lanes everyone
.end_idiom found
