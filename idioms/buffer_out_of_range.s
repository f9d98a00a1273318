; Bounds with no compare and no branch: past a buffer resource's end, a load gives 0 and a store is dropped.
.include "gcnkit.inc"

.kernel buffer_out_of_range
  .arg from, uint*, const
  .arg to, uint*
  .arg from_count, uint
  .arg to_count, uint
  .sgprs 4, source, destination
  .vgpr offset, value
.body
  buffer_resource source, from, s[from_count], 4
  buffer_resource destination, to, s[to_count], 4
  ; The address goes in the VGPR. The scalar offset is left out of the range check on some targets.
  v_lshlrev_b32 v[offset], 2, v[local_id_x]
  buffer_load dword, value, offset, source
  wait_loads
  buffer_store dword, value, offset, destination
.end_kernel
