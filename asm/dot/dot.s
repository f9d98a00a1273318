; A probe of conversions, private memory and printf. Work-item i converts a[i] and b[i] to integers and discards them,
; passes a zero through private memory, prints it, and stores it in c[i] as a float. Nothing checks the bounds.
.include "gcnkit.inc"

.kernel dot, lean=1
  .arg a, float*, const
  .arg b, float*, const
  .arg c, float*
  .builtin group_size_x
  .private argument, 8, align=8
  .vgpr value
  .vgprs 2, address
.body
  .set i, local_id_x
  global_id i
  .scope
    .vgpr other
    pointer_add_v address, a, i, 4
    global_load dword, value, address
    pointer_add_v address, b, i, 4
    global_load dword, other, address
    wait_loads
    v_cvt_i32_f32 v[value], v[value]
    v_cvt_i32_f32 v[other], v[other]
    v_mov_b32 v[other], 0
    private_store dword, other, offset=argument
  .end_scope
  .exposed a, b
  .free a, b  ; room for printf's temporaries
  private_load dword, value, offset=argument
  printf "%d", v[value]  ; it waits for the load
  v_cvt_f32_i32 v[value], v[value]
  pointer_add_v address, c, i, 4
  global_store dword, value, address
.end_kernel
