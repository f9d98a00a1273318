; Generated from host/target/target.cpp by `cmake --build build -t regenerate`. Do not edit.

.set .Lgcnkit.version, .amdgcn.gfx_generation_number * 10000 + .amdgcn.gfx_generation_minor * 100 + .amdgcn.gfx_generation_stepping
.if .Lgcnkit.version == 80003  ; gfx803
  .set .Lgcnkit.column, 9
  .set target_generation, 8
  .set target_sgprs, 102
  .set target_lds_bytes, 65536
  .set target_buffer_word3, 0x00020000
.elseif .Lgcnkit.version == 90000  ; gfx900
  .set .Lgcnkit.column, 8
  .set target_generation, 9
  .set target_sgprs, 102
  .set target_lds_bytes, 65536
  .set target_buffer_word3, 0x00020000
.elseif .Lgcnkit.version == 90006  ; gfx906
  .set .Lgcnkit.column, 7
  .set target_generation, 9
  .set target_sgprs, 102
  .set target_lds_bytes, 65536
  .set target_buffer_word3, 0x00020000
.elseif .Lgcnkit.version == 90008  ; gfx908
  .set .Lgcnkit.column, 6
  .set target_generation, 9
  .set target_sgprs, 102
  .set target_lds_bytes, 65536
  .set target_buffer_word3, 0x00020000
.elseif .Lgcnkit.version == 90010  ; gfx90a
  .set .Lgcnkit.column, 5
  .set target_generation, 9
  .set target_sgprs, 102
  .set target_lds_bytes, 65536
  .set target_buffer_word3, 0x00020000
.elseif .Lgcnkit.version == 90402  ; gfx942
  .set .Lgcnkit.column, 4
  .set target_generation, 9
  .set target_sgprs, 102
  .set target_lds_bytes, 65536
  .set target_buffer_word3, 0x00020000
.elseif .Lgcnkit.version == 90500  ; gfx950
  .set .Lgcnkit.column, 3
  .set target_generation, 9
  .set target_sgprs, 102
  .set target_lds_bytes, 163840
  .set target_buffer_word3, 0x00020000
.elseif .Lgcnkit.version == 100300  ; gfx1030
  .set .Lgcnkit.column, 2
  .set target_generation, 10
  .set target_sgprs, 106
  .set target_lds_bytes, 65536
  .set target_buffer_word3, 0x31014000
.elseif .Lgcnkit.version == 110000  ; gfx1100
  .set .Lgcnkit.column, 1
  .set target_generation, 11
  .set target_sgprs, 106
  .set target_lds_bytes, 65536
  .set target_buffer_word3, 0x31004000
.elseif .Lgcnkit.version == 120001  ; gfx1201
  .set .Lgcnkit.column, 0
  .set target_generation, 12
  .set target_sgprs, 106
  .set target_lds_bytes, 65536
  .set target_buffer_word3, 0x31004000
.else
  .error "the gcnkit macros do not know this target; -mcpu can be gfx803 gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201"
  .end
.endif

; One binary digit a target, in the order above.
.set has_xnack,                       (0b0111111000 >> .Lgcnkit.column) & 1
.set has_sramecc,                     (0b0011111000 >> .Lgcnkit.column) & 1
.set has_wave32,                      (0b0000000111 >> .Lgcnkit.column) & 1
.set has_agprs,                       (0b0001111000 >> .Lgcnkit.column) & 1
.set has_unified_vgpr_file,           (0b0000111000 >> .Lgcnkit.column) & 1
.set has_gpr_index_mode,              (0b1111111000 >> .Lgcnkit.column) & 1
.set has_relative_moves,              (0b1000000111 >> .Lgcnkit.column) & 1
.set has_packed_work_item_ids,        (0b0000111011 >> .Lgcnkit.column) & 1
.set has_workgroup_ids_in_ttmp,       (0b0000000001 >> .Lgcnkit.column) & 1
.set has_architected_scratch,         (0b0000011011 >> .Lgcnkit.column) & 1
.set has_kernarg_preload,             (0b0000111000 >> .Lgcnkit.column) & 1
.set has_scalar_mul_high,             (0b0111111111 >> .Lgcnkit.column) & 1
.set has_scalar_float,                (0b0000000001 >> .Lgcnkit.column) & 1
.set has_scalar_stores,               (0b1111111000 >> .Lgcnkit.column) & 1
.set has_carryless_add,               (0b0111111111 >> .Lgcnkit.column) & 1
.set has_compare_writes_only_exec,    (0b0000000111 >> .Lgcnkit.column) & 1
.set has_keeps_high_half,             (0b0000000111 >> .Lgcnkit.column) & 1
.set has_ieee_mode_bits,              (0b1111111110 >> .Lgcnkit.column) & 1
.set has_mad_f32,                     (0b1111100000 >> .Lgcnkit.column) & 1
.set has_packed_math,                 (0b0111111111 >> .Lgcnkit.column) & 1
.set has_packed_f32,                  (0b0000111000 >> .Lgcnkit.column) & 1
.set has_dot_products,                (0b0011111111 >> .Lgcnkit.column) & 1
.set has_true16,                      (0b0000000011 >> .Lgcnkit.column) & 1
.set has_dual_issue,                  (0b0000000011 >> .Lgcnkit.column) & 1
.set has_sdwa,                        (0b1111111100 >> .Lgcnkit.column) & 1
.set has_dpp_wave_shifts,             (0b1111111000 >> .Lgcnkit.column) & 1
.set has_dpp8,                        (0b0000000111 >> .Lgcnkit.column) & 1
.set has_permlane16,                  (0b0000000111 >> .Lgcnkit.column) & 1
.set has_fp8_fnuz,                    (0b0000010000 >> .Lgcnkit.column) & 1
.set has_fp8_ocp,                     (0b0000001001 >> .Lgcnkit.column) & 1
.set has_fp6_and_fp4,                 (0b0000001000 >> .Lgcnkit.column) & 1
.set has_mfma,                        (0b0001111000 >> .Lgcnkit.column) & 1
.set has_sparse_matrix,               (0b0000011001 >> .Lgcnkit.column) & 1
.set has_matrix_flushes_denormals,    (0b0000100000 >> .Lgcnkit.column) & 1
.set has_matrix_saturates,            (0b0000011000 >> .Lgcnkit.column) & 1
.set has_wmma,                        (0b0000000011 >> .Lgcnkit.column) & 1
.set has_global_instructions,         (0b0111111111 >> .Lgcnkit.column) & 1
.set has_lds_needs_m0,                (0b1000000000 >> .Lgcnkit.column) & 1
.set has_direct_to_lds,               (0b1111111100 >> .Lgcnkit.column) & 1
.set has_float_atomic_add,            (0b0001111011 >> .Lgcnkit.column) & 1
.set has_atomic_add_flushes,          (0b0001100000 >> .Lgcnkit.column) & 1
.set has_store_counter,               (0b0000000111 >> .Lgcnkit.column) & 1
.set has_split_wait_counters,         (0b0000000001 >> .Lgcnkit.column) & 1
.set has_split_barriers,              (0b0000000001 >> .Lgcnkit.column) & 1
