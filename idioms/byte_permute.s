; v_perm_b32 builds a dword from any bytes of two. Selectors 0 to 3 are the second source, 4 to 7 the first; 12 is zero.
.include "idiom.inc"

.idiom byte_permute, in="a, b", out="reversed, mixed"
  .sgpr reverse, mix
  s_mov_b32 s[reverse], 0x00010203
  salu s_mov_b32 s[mix], 0x0c070c00
  v_perm_b32 v[reversed], 0, v[a], s[reverse]
  v_perm_b32 v[mixed], v[a], v[b], s[mix]
.end_idiom reversed, mixed
