; An array with a different index in each lane lives in private memory: picked = {a, b, c, d}[index].
.include "gcnkit.inc"

.kernel private_array
  .arg rows, uint*, const
  .arg indices, uint*, const
  .arg picks, uint*
  .private array, 16
  .vgpr offset, row_offset, index, picked
  .vgprs 4, row
.body
  v_lshlrev_b32 v[offset], 2, v[local_id_x]
  v_lshlrev_b32 v[row_offset], 4, v[local_id_x]
  global_load dwordx4, row, row_offset, rows
  global_load dword, index, offset, indices
  wait_loads
  .irp item, 0, 1, 2, 3
    private_store dword, row+\item, offset=array+4*\item
  .endr
  v_lshlrev_b32 v[index], 2, v[index]
  private_load dword, picked, index, offset=array
  wait_loads
  global_store dword, picked, offset, picks
.end_kernel
