; Kernels for print_test.cpp.
.include "gcnkit.inc"

.kernel conversions
  .arg whole, int
  .arg fraction, float
  .arg wide, long
  .arg precise, double
.body
  v_mov_b32 v[local_id_x], s[whole]
  printf "%d %u %#x %5.2f|%-3c|%d%%\n", v[local_id_x], s[whole], 255, s[fraction], 65, -7
  printf "%ld; \"%.3le\", %hf\t%hhd %g\n", s[wide], s[wide+1], s[precise], s[precise+1], 0x3e00, 0x1ff, 0.5
  printf "no values\n"
.end_kernel

; Prints the odd ids, then stores every id to show that nothing was clobbered.
.kernel odd_ids
  .arg out, uint*
  .builtin group_size_x
  .vgpr id, bit
  .mask saved
.body
  global_id id
  v_and_b32 v[bit], 1, v[id]
  if_lanes saved, ne_u32, 0, v[bit]
  printf "%u ", v[id]
  end_lanes saved
  v_lshlrev_b32 v[bit], 2, v[id]
  global_store dword, id, bit, out
.end_kernel

.kernel bounded
  .arg out, uint*
  .arg limit, uint
  .vgpr offset
.body
  printf "."
  assert lt_u32, v[local_id_x], s[limit], "%u is not below %u", v[local_id_x], s[limit]
  assert ne_u32, 5, s[limit]
  v_lshlrev_b32 v[offset], 2, v[local_id_x]
  global_store dword, local_id_x, offset, out
.end_kernel

.kernel too_few_values
.body
  printf "%d %ld\n", 1, 2
.end_kernel
