; Every way for an instruction to reach the output. A `=>` comment lists what place() must give for each
; word of code that its line leads to: lines of this file, or with an i, lines of lines.inc.
.macro inner n
  s_nop \n
  .long 0xbf800000
.endm
.macro outer
  s_nop 0
  inner 1
again\@: s_nop 2
.endm
.macro countdown n
  .if \n == 0
    .exitm
  .endif
  countdown \n-1
  s_nop 3
.endm
.macro apply operation, arguments:vararg
  \operation \arguments
.endm
.macro define name
  .macro made_\name
    s_nop 4
  .endm
.endm
.macro detour
  .pushsection .rodata
  inner 5
  .popsection
  s_nop 6
.endm
.macro load name
  .include "\name\().inc"
.endm

.text
.globl lines
.type lines,@function
lines:
  s_nop 0                          ; => 41
  v_mov_b32 v0, 0x12345            ; => 42 42
  inner 0                          ; => 4<43 5<43
here: outer                        ; => 8<44 4<9<44 5<9<44 10<44
  .rept 2
    s_nop 0
    inner 0
  .endr                            ; => 46 4<47 5<47 46 4<47 5<47
  .irp n, 1, 2
    .if \n == 1
      s_nop 1
    .else
      s_nop 2
    .endif
  .endr                            ; => 51 53
  .IRPC c, 12
    s_nop \c
  .endr                            ; => 57 57
  countdown 2                      ; => 17<16<59 17<59
  apply s_nop, 0                   ; => 20<60
  apply inner, 0                   ; => 4<20<61 5<20<61
  define this
  made_this                        ; => 24<63
  detour                           ; => 31<64
  .include "lines.inc"             ; => i6<65 4<i7<65 5<i7<65
  included                         ; => i3<66
  load lines                       ; => i6<34<67 4<i7<34<67 5<i7<34<67
  /* s_nop 7
     .endm */ s_nop 0              ; => 69
  s_movk_i32 s0, ';'               ; => 70
  s_movk_i32 s0, '"' // "unpaired  ; => 71
# a comment that won't end its quote
  .fill 2, 4, 0xbf800000           ; => 73 73
  .if 0
    .include "absent.inc"
  .endif
  size = . - lines
  .if size != 38 * 4
    .error "the distance between labels is wrong"
  .endif
"the end": s_endpgm                ; => 81
  .p2align 3                       ; => 82
  s_nop 0                          ; => 83
  .p2align 4                       ; => 84 84 84

.rodata
.asciz "text; with /* no comment
s_nop 0"
.p2align 6
.amdhsa_kernel lines
  .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr ; a comment
  .amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
.end_amdhsa_kernel

.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  # a YAML comment
  - .name: lines
    .symbol: lines.kd
    .kernarg_segment_size: 0
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 4
    .max_flat_workgroup_size: 64
.end_amdgpu_metadata
