gcnkit_add_layer(emu gcnkit_check gcnkit_isa gcnkit_object Threads::Threads)
set_source_files_properties(${GCNKIT_STEP_SOURCES} PROPERTIES GENERATED ON)
target_sources(gcnkit_emu PRIVATE ${GCNKIT_STEP_SOURCES})
add_dependencies(gcnkit_emu gcnkit_instruction_lists)
# Each operation rounds as its instruction does, so the compiler may fuse none. A lane loop that cannot be
# vectorised is still right.
target_compile_options(gcnkit_emu PRIVATE -march=${GCNKIT_MARCH} -ffp-contract=off -fno-math-errno
                                          -Xclang=-ffloat16-excess-precision=none -Wno-pass-failed -Wno-psabi)
