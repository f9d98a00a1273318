; Counts byte values with LDS atomics, a bin for each work-item.
.include "idiom.inc"

.idiom lds_histogram, in=value, out=count, lds=1024
  v_mov_b32 v[count], 0
  ds_write_b32 v[offset], v[count] offset:shared
  barrier
  v_and_b32 v[value], 0xff, v[value]
  v_lshlrev_b32 v[value], 2, v[value]
  v_mov_b32 v[count], 1
  ds_add_u32 v[value], v[count] offset:shared
  barrier
  ds_read_b32 v[count], v[offset] offset:shared
  wait_lds
.end_idiom count
