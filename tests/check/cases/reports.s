; rules: scalar-alignment unknown-jump

; case: only the first three warnings of a rule are shown
  s_load_dword s8, s[4:5], 1  ; warning: scalar-alignment
  s_load_dword s8, s[4:5], 1  ; warning: scalar-alignment
  s_load_dword s8, s[4:5], 1  ; warning: scalar-alignment
  s_load_dword s8, s[4:5], 1
  s_setpc_b64 s[0:1]  ; warning: unknown-jump

; case: but every error
  s_load_dword s8, s[0:1], 1  ; error: scalar-alignment
  s_load_dword s8, s[0:1], 1  ; error: scalar-alignment
  s_load_dword s8, s[0:1], 1  ; error: scalar-alignment
  s_load_dword s8, s[0:1], 1  ; error: scalar-alignment

; case: and every warning with --pedantic
; options: pedantic
  s_load_dword s8, s[4:5], 1  ; warning: scalar-alignment
  s_load_dword s8, s[4:5], 1  ; warning: scalar-alignment
  s_load_dword s8, s[4:5], 1  ; warning: scalar-alignment
  s_load_dword s8, s[4:5], 1  ; warning: scalar-alignment
