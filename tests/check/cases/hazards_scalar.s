; rules: hazard-sgpr-memory hazard-lane-select hazard-div-fmas hazard-zero-flag hazard-sgpr-read hazard-carry hazard-m0 hazard-hwreg
; targets: gfx803..gfx950

; case: a buffer's offset comes from a lane
; targets: all
  v_readfirstlane_b32 s8, v0                  ; note: on gfx803..gfx950 "written here"
  buffer_load_dword v1, off, s[4:7], s8       ; error: hazard-sgpr-memory on gfx803..gfx950 "s8 is read" "fix: s_nop 4."

; case: one wait state short
  v_readfirstlane_b32 s5, v0
  s_nop 3
  buffer_load_dword v1, off, s[4:7], 0        ; error: hazard-sgpr-memory "has 4" "fix: s_nop 4 in place of the s_nop 3"

; case: other instructions count as wait states
  v_readfirstlane_b32 s5, v0
  s_nop 2
  s_mov_b32 s9, 0
  v_mov_b32 v2, 0
  buffer_load_dword v1, off, s[4:7], 0

; case: a global address
; targets: gfx900..gfx950
  v_readfirstlane_b32 s5, v0
  global_load_dword v1, v0, s[4:5]            ; error: hazard-sgpr-memory "fix: s_nop 4."

; case: a scalar write, or a scalar load, needs none
  s_mov_b32 s8, 0
  buffer_load_dword v1, off, s[4:7], s8
  v_readfirstlane_b32 s9, v0
  s_load_dword s10, s[0:1], s9

; case: a load straight after v_cmpx
  v_cmpx_eq_u32 vcc, 0, v0
  buffer_load_dword v1, off, s[4:7], 0

; case: the scalar unit writes it in between
  v_readfirstlane_b32 s8, v0
  s_add_u32 s8, s8, 4
  buffer_load_dword v1, off, s[4:7], s8       ; warning: hazard-sgpr-memory "fix: s_nop 3."

; case: the fix for the first reader mends the second
  v_readfirstlane_b32 s8, v0
  buffer_load_dword v1, off, s[4:7], s8       ; error: hazard-sgpr-memory
  buffer_load_dword v2, off, s[4:7], s8

; case: only the shorter path is too short
  v_readfirstlane_b32 s8, v0
  s_cbranch_scc1 1f
  s_nop 7
1:
  buffer_load_dword v1, off, s[4:7], s8       ; error: hazard-sgpr-memory "has 1" "fix: s_nop 3."

; case: both paths are long enough
  v_readfirstlane_b32 s8, v0
  s_nop 3
  s_cbranch_scc1 1f
  s_nop 7
1:
  buffer_load_dword v1, off, s[4:7], s8

; case: round a loop
1:
  buffer_load_dword v1, off, s[4:7], s8       ; error: hazard-sgpr-memory "fix: s_nop 3."
  s_nop 7
  v_readfirstlane_b32 s8, v0
  s_cbranch_scc1 1b

; case: the writer stands just before, but does not lead here
  s_cbranch_scc1 1f
  v_readfirstlane_b32 s8, v0
  s_endpgm
1:
  buffer_load_dword v1, off, s[4:7], s8

; case: out of a subroutine
; targets: gfx900..gfx950
  s_call_b64 s[20:21], 1f
  buffer_load_dword v1, off, s[4:7], s8       ; error: hazard-sgpr-memory "fix: s_nop 3."
  s_endpgm
1:
  v_readfirstlane_b32 s8, v0
  s_setpc_b64 s[20:21]

; case: out of a compiled function
; options: compiled
; targets: gfx900..gfx950
  s_call_b64 s[30:31], 1f
  buffer_load_dword v1, off, s[4:7], s8
  s_endpgm
1:
  s_waitcnt 0
  v_readfirstlane_b32 s8, v0
  s_setpc_b64 s[30:31]

; case: the same function, written by hand
; targets: gfx900..gfx950
  s_call_b64 s[30:31], 1f
  buffer_load_dword v1, off, s[4:7], s8  ; error: hazard-sgpr-memory on gfx803..gfx950
  s_endpgm
1:
  s_waitcnt 0
  v_readfirstlane_b32 s8, v0
  s_setpc_b64 s[30:31]

; case: a lane number comes from a lane
; targets: all
  v_readfirstlane_b32 s8, v0
  v_readlane_b32 s9, v1, s8                   ; error: hazard-lane-select on gfx803..gfx950 "fix: s_nop 3."
  v_readfirstlane_b32 s10, v0
  v_writelane_b32 v1, 7, s10                  ; error: hazard-lane-select on gfx803..gfx950 "fix: s_nop 3."

; case: a lane number after enough, and the value of v_writelane after less
  v_readfirstlane_b32 s8, v0
  s_nop 3
  v_readlane_b32 s9, v1, s8
  s_nop 1
  v_writelane_b32 v1, s9, 3

; case: v_div_fmas after v_div_scale
  v_div_scale_f32 v1, vcc, v0, v0, v2
  v_div_fmas_f32 v3, v4, v5, v6               ; error: hazard-div-fmas "vcc" "fix: s_nop 3."

; case: v_div_fmas after enough, or after a scalar write
  v_div_scale_f32 v1, vcc, v0, v0, v2
  s_nop 3
  v_div_fmas_f32 v3, v4, v5, v6
  s_mov_b64 vcc, 0
  v_div_fmas_f32 v3, v4, v5, v6

; case: VCCZ and EXECZ as data
  v_cmp_eq_u32 vcc, 0, v0
  v_mov_b32 v1, src_vccz                      ; error: hazard-zero-flag "fix: s_nop 4."
  v_cmpx_eq_u32 vcc, 0, v0
  v_mov_b32 v1, src_execz                     ; error: hazard-zero-flag "fix: s_nop 4."

; case: VCCZ after enough, or in a branch
  v_cmp_eq_u32 vcc, 0, v0
  s_cbranch_vccz 1f
  s_nop 3
  v_mov_b32 v1, src_vccz
1:

; case: a vector instruction reads another's SGPR
  v_readfirstlane_b32 s8, v0
  v_add_f32 v1, s8, v0                        ; error: hazard-sgpr-read on gfx942 gfx950 "fix: s_nop 1."
  v_cmpx_eq_u32 vcc, 0, v0
  v_mov_b32 v1, exec_hi                       ; error: hazard-sgpr-read on gfx942 gfx950 "exec_hi" "fix: s_nop 1."

; case: it reads it after enough, or reads another
  v_readfirstlane_b32 s8, v0
  v_add_f32 v1, s9, v0
  s_nop 0
  v_add_f32 v1, s8, v0

; case: a mask or a carry at once
; targets: gfx900..gfx950
  v_cmp_eq_u32 vcc, 0, v0
  v_cndmask_b32 v1, v2, v3, vcc               ; warning: hazard-carry on gfx942 gfx950 "fix: s_nop 1."
  v_add_co_u32 v1, s[8:9], v2, v3
  v_addc_co_u32 v4, s[8:9], v5, v6, s[8:9]

; case: the manual lets a carry through, so only --pedantic tells what LLVM does
; targets: gfx942 gfx950
; options: pedantic
  v_add_co_u32 v1, s[8:9], v2, v3
  v_addc_co_u32 v4, s[8:9], v5, v6, s[8:9]    ; warning: hazard-carry "fix: s_nop 1."

; case: a mask after enough
  v_cmp_eq_u32 vcc, 0, v0
  s_nop 1
  v_cndmask_b32 v1, v2, v3, vcc

; case: M0 and its readers
  s_mov_b32 m0, 0
  s_sendmsg sendmsg(MSG_INTERRUPT)            ; error: hazard-m0 "fix: s_nop 0."
  s_mov_b32 m0, 0
  s_movrels_b32 s8, s10                       ; error: hazard-m0 on gfx900..gfx950 "fix: s_nop 0."
  s_mov_b32 m0, 0
  buffer_load_dword off, s[4:7], 0 lds        ; error: hazard-m0 on gfx900..gfx950 "fix: s_nop 0."

; case: M0 and the lane's own LDS address
; targets: gfx900..gfx950
  s_mov_b32 m0, 0
  ds_read_addtid_b32 v1                       ; error: hazard-m0 "fix: s_nop 0."

; case: M0 and GDS
; targets: gfx803..gfx908
  s_mov_b32 m0, 0
  ds_read_b32 v1, v0 gds                      ; error: hazard-m0 "fix: s_nop 0."

; case: M0 after enough, for plain LDS, or as an operand
  s_mov_b32 m0, 0
  s_nop 0
  buffer_load_dword off, s[4:7], 0 lds
  s_mov_b32 m0, -1
  ds_read_b32 v1, v0
  s_mov_b32 m0, 1
  v_readlane_b32 s8, v0, m0

; case: a hardware register is set and used
; targets: all
  s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s8
  s_getreg_b32 s9, hwreg(HW_REG_MODE)         ; error: hazard-hwreg on gfx803..gfx950 "hwreg(1)" "fix: s_nop 1."
  s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s8
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0 ; error: hazard-hwreg on gfx803..gfx950 "fix: s_nop 1." ; error: hazard-hwreg on gfx1030 "fix: s_nop 0."

; case: it is used after enough, or another is
; targets: all
  s_setreg_b32 hwreg(1, 0, 2), s8
  s_getreg_b32 s9, hwreg(2)
  s_nop 0
  s_getreg_b32 s9, hwreg(1)

; case: VSKIP
  s_setvskip s8, 0
  s_getreg_b32 s9, hwreg(HW_REG_MODE)         ; error: hazard-hwreg "fix: s_nop 1."
  s_setreg_b32 hwreg(HW_REG_MODE, 28, 1), s8
  v_mov_b32 v1, 0                             ; error: hazard-hwreg "VSKIP" "fix: s_nop 1."

; case: the rounding mode is not VSKIP
  s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s8
  v_mov_b32 v1, 0

; case: a return from a trap
; options: no-end
  s_setreg_b32 hwreg(HW_REG_TRAPSTS), s8
  s_rfe_b64 s[4:5]                            ; error: hazard-hwreg "fix: s_nop 0."

; case: the priority is read back
; targets: gfx1201
  s_setprio 1
  s_getreg_b32 s9, hwreg(4)                   ; error: hazard-hwreg "fix: s_nop 0."
  s_setprio 2
  s_nop 0
  s_getreg_b32 s9, hwreg(4)
