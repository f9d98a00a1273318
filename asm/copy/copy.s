; Copies an array of one, two or three dimensions from x to y, which may be laid out differently. A group copies one
; tile, so the grid has ceil(Sn / TSn) groups along axis n. Groups have one dimension and any size. An element's index,
; the sum of its coordinates times their strides, is a signed 32-bit number.
;
; Symbols to set when assembling, for n from 0 to 2:
;   BYTES                   of an element: 2, 4 or 8
;   TSn                     a tile's extent along axis n: a power of two
;   RANK_XSn, RANK_YSn      the order of the axes in a dense array; the lowest rank is contiguous
;   STRIDE_XSn, STRIDE_YSn  a stride in elements, in place of the dense one; it may be negative, or 0 in x
.include "gcnkit.inc"

.macro default symbol, value
  .ifndef \symbol
    .set \symbol, \value
  .endif
.endm

default BYTES, 4
.if BYTES != 2 && BYTES != 4 && BYTES != 8
  .error "BYTES is 2, 4 or 8"
.endif
.irp n, 0, 1, 2
  default RANK_XS\n, \n
  default RANK_YS\n, \n
.endr
.irp ranks, RANK_XS, RANK_YS
  .if \ranks\()0 == \ranks\()1 || \ranks\()0 == \ranks\()2 || \ranks\()1 == \ranks\()2
    .error "\ranks\()0, \ranks\()1 and \ranks\()2 must differ; they are 0, 1 and 2 unless set"
  .endif
.endr

; Calls `then n rest...` for each axis n.
.macro each_axis then, rest:vararg
  .irp n, 0, 1, 2
    .if \n < dims
      \then \n \rest
    .endif
  .endr
.endm

; Sets bits_n to the logarithm of the tile's extent along axis n, which is TSn or else `extent`.
.macro tile n, extent
  .set along, \extent
  .ifdef TS\n
    .set along, TS\n
  .endif
  .set bits_\n, 0
  .rept 20
    .set bits_\n, bits_\n + ((along > (1 << bits_\n)) & 1)
  .endr
  .set tile_bits, tile_bits + bits_\n
  .if along != 1 << bits_\n || tile_bits > 30
    .error "TS\n is a power of two up to 2^20, and a tile has at most 2^30 elements"
  .endif
.endm

.macro declare dimensions, extent_0, extent_1, extent_2
  .set dims, \dimensions
  .set tile_bits, 0
  .arg x, void*, const
  .arg y, void*
  .builtin group_size_x
  .arg S0, int
  tile 0, \extent_0
  .if dims > 1
    .arg S1, int
    .builtin group_id_y
    tile 1, \extent_1
  .endif
  .if dims > 2
    .arg S2, int
    .builtin group_id_z
    tile 2, \extent_2
  .endif
.endm

; Sets stride_Xn or stride_Yn to the SGPR that holds the stride, or to `unit`.
.set unit, -1
.macro find_stride n, array
  .set stride, unit
  .ifdef STRIDE_\array\()S\n
    .if STRIDE_\array\()S\n != 1
      .sgpr given_\array\n
      .set stride, given_\array\n
      s_mov_b32 s[stride], STRIDE_\array\()S\n
    .endif
  .else
    each_axis multiply_stride, \n, \array
  .endif
  .set stride_\array\n, stride
.endm

.macro multiply_stride other, n, array
  .if RANK_\array\()S\other >= RANK_\array\()S\n
  .elseif stride == unit
    .set stride, S\other
  .else
    .sgpr product_\array
    s_mul_i32 s[product_\array], s[stride], s[S\other]
    .set stride, product_\array
  .endif
.endm

; A place in the tile is a number whose bit fields are coordinates, in x's order so that neighbouring lanes read
; neighbouring elements. Sets shift_n to the start of a field, and s[origin+n] to the tile's first coordinate.
.macro lay_out n
  .set shift_\n, 0
  each_axis skip_field, \n
  s_lshl_b32 s[origin+\n], s[origin+\n], bits_\n
  .if RANK_XS\n > top_rank
    .set top_rank, RANK_XS\n
    .set top_axis, \n
    .set top_shift, shift_\n
    .set top_bits, bits_\n
  .endif
.endm

.macro skip_field other, n
  .if RANK_XS\other < RANK_XS\n
    .set shift_\n, shift_\n + bits_\other
  .endif
.endm

; Sets v[at+n] to the coordinate, and turns off the lanes past the edge. The loop's own limit covers the top axis.
.macro find_coordinate n
  .if shift_\n == 0 && bits_\n <= 6  ; the mask is an inline constant
    v_bfi_b32 v[at+\n], (1<<bits_\n)-1, v[place], s[origin+\n]
  .else
    v_bfe_u32 v[at+\n], v[place], shift_\n, bits_\n
    add_u32 v[at+\n], s[origin+\n], v[at+\n]
  .endif
  .if \n != top_axis
    narrow_lanes lt_i32, v[at+\n], s[S\n]
  .endif
.endm

; An index starts as the coordinate of a contiguous axis, if there is one. `sum` is the VGPR that holds it so far.
.set nothing, -1
.macro start_sum n, array
  .if stride_\array\n == unit && sum == nothing
    .set sum, at + \n
    .set first_axis, \n
  .endif
.endm

.macro add_term n, array, spare
  .if \n == first_axis
    .exitm
  .elseif stride_\array\n == unit
    add_u32 v[index], v[sum], v[at+\n]
  .elseif sum == nothing
    v_mul_lo_u32 v[index], s[stride_\array\n], v[at+\n]
  .elseif fused && sum % 2 == 0  ; only the low words matter
    mad_u64_u32 index, s[stride_\array\n], v[at+\n], v[sum:sum+1]
  .elseif sum == index
    v_mul_lo_u32 v[\spare], s[stride_\array\n], v[at+\n]
    add_u32 v[index], v[index], v[\spare]
  .else
    v_mul_lo_u32 v[index], s[stride_\array\n], v[at+\n]
    add_u32 v[index], v[index], v[sum]
  .endif
  .set sum, index
.endm

.macro find_index array, spare
  .set sum, nothing
  .set first_axis, nothing
  each_axis start_sum, \array
  each_axis add_term, \array, \spare
.endm

; As pointer_add_v, with the signed index v[sum].
.macro element_address v_dst, s_base
  .if has_wave32
    v_mad_i64_i32 v[\v_dst:\v_dst+1], null, v[sum], BYTES, s[\s_base:\s_base+1]
  .else
    v_mad_i64_i32 v[\v_dst:\v_dst+1], vcc, v[sum], BYTES, s[\s_base:\s_base+1]
  .endif
.endm

.macro move_element load_type, store_type
  find_index X, data
  element_address data, x
  global_load \load_type, data, data
  find_index Y, coordinates+1  ; axis 1 is done with it by then
  element_address coordinates, y
  wait_loads
  global_store \store_type, data, coordinates
.endm

.macro copy_tile
  .free kernarg
  .mask launched
  .sgpr places
  ; A multiply-add takes a VGPR more, which is little where pairs must be aligned anyway.
  .set fused, has_unified_vgpr_file & (dims > 1)
  .vgprs 1+fused, index
  .vgprs 2, data
  .vgprs 2+dims/3*(1+fused), coordinates
  .set at, coordinates
  .set place, local_id_x
  .set origin, group_id_x
  .set top_rank, -1 << 62
  each_axis lay_out
  s_sub_i32 s[places], s[S0+top_axis], s[origin+top_axis]
  s_min_i32 s[places], s[places], 1 << top_bits
  s_max_i32 s[places], s[places], 0
  .if dims == 1  ; counted from the array's start, the place is the coordinate
    .set at, place
    s_add_u32 s[places], s[places], s[origin]
    add_u32 v[place], s[origin], v[place]
  .else
    s_lshl_b32 s[places], s[places], top_shift
    mask_move launched, exec
  .endif
  narrow_lanes lt_u32, v[place], s[places]
.Lelement\@:
  .if dims > 1
    each_axis find_coordinate
  .endif
  .if BYTES == 2
    move_element ushort, short
  .elseif BYTES == 4
    move_element dword, dword
  .else
    move_element dwordx2, dwordx2
  .endif
  .if dims > 1
    end_lanes launched
  .endif
  add_u32 v[place], s[group_size_x], v[place]
  narrow_lanes lt_u32, v[place], s[places]
  s_cbranch_execnz .Lelement\@
.endm

.macro copy_kernel name, dimensions_and_tile:vararg
  .kernel \name, lean=1
    declare \dimensions_and_tile
  .body
    each_axis find_stride, X
    each_axis find_stride, Y
    copy_tile
  .end_kernel
.endm

copy_kernel copy1d, 1, 1024
copy_kernel copy2d, 2, 32, 32
copy_kernel copy3d, 3, 16, 16, 4

; copy3d with its strides given at the launch.
.kernel copy_strided, lean=1
  declare 3, 16, 16, 4
  .irp name, X0, X1, X2, Y0, Y1, Y2
    .arg step_\name, int
  .endr
.body
  .irp name, X0, X1, X2, Y0, Y1, Y2
    .set stride_\name, step_\name
  .endr
  copy_tile
.end_kernel
