; DPP fetches the first source from another lane at no cost. Two exchanges give each quad of lanes its maximum.
.include "idiom.inc"

.idiom dpp_quad_swap, in=value, out=most
  v_max_u32_dpp v[most], v[value], v[value] quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf
  dpp_ready
  v_max_u32_dpp v[most], v[most], v[most] quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf
.end_idiom most
