;;; Arguments
;;; Arguments are laid out as a C struct of them would be, and `.body` loads them all into SGPRs with the widest loads
;;; that fit. Arguments of 4 bytes or more that follow one another without padding are in consecutive SGPRs.

.gcnkit_define_list .gcnkit_arguments
.gcnkit_define_list .gcnkit_argument_yaml

.macro .gcnkit_types bytes, align, signed, types:vararg
  .irp type, \types
    .set .Lgcnkit.type_bytes.\type, \bytes
    .set .Lgcnkit.type_align.\type, \align
    .set .Lgcnkit.type_signed.\type, \signed
    .set ".Lgcnkit.pointer.\type*", 1
  .endr
.endm
.gcnkit_types 1, 1, 1, char
.gcnkit_types 1, 1, 0, uchar
.gcnkit_types 2, 2, 1, short
.gcnkit_types 2, 2, 0, ushort, half
.gcnkit_types 4, 4, 0, int, uint, float
.gcnkit_types 8, 8, 0, long, ulong, double
.gcnkit_types 12, 4, 0, MagicU31
.gcnkit_types 16, 4, 0, MagicU32, MagicI32
.gcnkit_types 32, 8, 0, MagicU64
.set ".Lgcnkit.pointer.void*", 1

;; Declares the next argument. `name` becomes its first SGPR, and `name.offset` its offset from `kernarg`. `type` is
;; `char`, `uchar`, `short`, `ushort`, `half`, `int`, `uint`, `float`, `long`, `ulong`, `double`, one of the division
;; constants (`MagicU31`, `MagicU32`, `MagicI32`, `MagicU64`), or a pointer to any of those or to `void`, as in
;; `float*`. Give `const` as `access` for a pointer that the kernel only reads. Small integers are extended to 32 bits.
.macro .arg name:req, type:req, access
  .gcnkit_among_inputs .arg
  .ifdef ".Lgcnkit.pointer.\type"
    .ifb \access
      .gcnkit_add_argument \name, 8, 8, 0, "global_buffer, .address_space: global, .type_name: \type"
    .else
      .ifnc \access, const
        .error "the access of '\name' is const or left out, not '\access'"
      .endif
      .gcnkit_add_argument \name, 8, 8, 0, "global_buffer, .address_space: global, .type_name: \type, .is_const: true"
    .endif
    .exitm
  .endif
  .ifndef ".Lgcnkit.type_bytes.\type"
    .error "'\type' is not an argument type; write `.arg NAME, TYPE` with a type such as uint, ulong, float or float*"
    .end
  .endif
  .ifnb \access
    .error "'\name' is not a pointer, so it cannot be '\access'"
  .endif
  .gcnkit_add_argument \name, .Lgcnkit.type_bytes.\type, .Lgcnkit.type_align.\type, .Lgcnkit.type_signed.\type, "by_value, .type_name: \type"
.endm

;; Declares the next argument as a struct of `bytes`, passed by value. `name` becomes its first SGPR.
;; Range: `bytes` is a multiple of `align`, which is 4, 8 or 16.
.macro .struct_arg name:req, bytes:req, align=4
  .gcnkit_among_inputs .struct_arg
  .if ((\align) != 4 && (\align) != 8 && (\align) != 16) || (\bytes) < 1 || ((\bytes) & ((\align) - 1))
    .error "'\name' needs an alignment of 4, 8 or 16, and a size that is a multiple of it"
    .end
  .endif
  .gcnkit_add_argument \name, \bytes, \align, 0, by_value
.endm

;; Asks for facts about the launch, each in a register of that name. VGPRs: `local_id_y`, `local_id_z`. SGPRs:
;; `group_id_y`, `group_id_z`, `group_size_x` to `_z` (work-items in a group), `group_count_x` to `_z` (groups in the
;; grid). `local_id_x` and `group_id_x` are always there.
.macro .builtin names:vararg
  .gcnkit_among_inputs .builtin
  .irp name, \names
    .ifndef ".Lgcnkit.wants.\name"
      .error "'\name' is not a builtin; they are local_id, group_id, group_size and group_count, each with _x, _y or _z"
      .end
    .endif
    .set .Lgcnkit.wants.\name, 1
  .endr
  .gcnkit_raise .Lgcnkit.group_dims, 2 * .Lgcnkit.wants.group_id_y
  .gcnkit_raise .Lgcnkit.group_dims, 3 * .Lgcnkit.wants.group_id_z
  .gcnkit_raise .Lgcnkit.local_dims, 2 * .Lgcnkit.wants.local_id_y
  .gcnkit_raise .Lgcnkit.local_dims, 3 * .Lgcnkit.wants.local_id_z
.endm

.macro .gcnkit_reset_arguments
  .set .Lgcnkit.kernarg_bytes, 0
  .set .Lgcnkit.kernarg_align, 4
  .gcnkit_set_list .gcnkit_arguments
  .gcnkit_set_list .gcnkit_argument_yaml
  .irp axis, x, y, z
    .set .Lgcnkit.wants.local_id_\axis, 0
    .set .Lgcnkit.wants.group_id_\axis, 0
    .set .Lgcnkit.wants.group_size_\axis, 0
    .set .Lgcnkit.wants.group_count_\axis, 0
  .endr
.endm

.macro .gcnkit_add_argument name, bytes, align, signed, kind
  .gcnkit_align .Lgcnkit.kernarg_bytes, \align
  .gcnkit_raise .Lgcnkit.kernarg_align, \align
  .gcnkit_name \name, s, 0, ((\bytes) + 3) / 4
  .set \name\().offset, .Lgcnkit.kernarg_bytes
  .set .Lgcnkit.offset.\name, .Lgcnkit.kernarg_bytes
  .set .Lgcnkit.bytes.\name, \bytes
  .set .Lgcnkit.signed.\name, \signed
  .set .Lgcnkit.shares_dword.\name, (\align) < 4
  .set .Lgcnkit.kernarg_bytes, .Lgcnkit.kernarg_bytes + (\bytes)
  .gcnkit_arguments .gcnkit_set_list, \name
  .altmacro
  .gcnkit_note_argument \name, %(\name\().offset), %(\bytes), "\kind"
.endm

; In .altmacro, which turns numbers into text, a parameter's bare name is replaced too: hence the prefix.
.macro .gcnkit_note_argument the_name, the_offset, the_bytes, the_kind
  .noaltmacro
  .gcnkit_argument_yaml .gcnkit_set_list, "{.name: !str \the_name, .offset: \the_offset, .size: \the_bytes, .value_kind: \the_kind},"
.endm

; The runtime fills a hidden argument at whatever offset the metadata gives, so only the wanted ones take room.
.macro .gcnkit_close_arguments
  .set .Lgcnkit.hidden_align, 8
  .irp axis, x, y, z
    .gcnkit_add_hidden group_count_\axis, 4, hidden_block_count_\axis
    .gcnkit_add_hidden group_size_\axis, 2, hidden_group_size_\axis
  .endr
  .gcnkit_align .Lgcnkit.kernarg_bytes, 4
  .set .Lgcnkit.first_dword, 0
  .set .Lgcnkit.end_dword, .Lgcnkit.kernarg_bytes / 4 * (1 - .Lgcnkit.manual_args)
  .set .Lgcnkit.argument_dwords, .Lgcnkit.end_dword
  .if .Lgcnkit.argument_dwords % 4 == 3  ; one load of four costs less than two loads
    .set .Lgcnkit.argument_dwords, .Lgcnkit.argument_dwords + 1
  .endif
.endm

; Tells the checker that the launch adds LDS. clang says so with hidden_dynamic_lds_size, but a runtime refuses a kind
; that is newer than itself, and all of them skip hidden_none.
.macro .gcnkit_mark_dynamic_lds
  .altmacro
  .gcnkit_note_argument gcnkit_dynamic_lds, %(.Lgcnkit.kernarg_bytes), 4, "hidden_none"
  .set .Lgcnkit.kernarg_bytes, .Lgcnkit.kernarg_bytes + 4
.endm

.macro .gcnkit_add_hidden name, bytes, kind
  .if .Lgcnkit.wants.\name
    .gcnkit_add_argument \name, \bytes, .Lgcnkit.hidden_align, 0, \kind
    .set .Lgcnkit.hidden_align, 4
  .endif
.endm
