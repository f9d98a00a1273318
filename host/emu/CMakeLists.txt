gcnkit_add_layer(emu gcnkit_check gcnkit_isa gcnkit_object Threads::Threads)
set_source_files_properties(${GCNKIT_STEP_SOURCES} PROPERTIES GENERATED ON)
target_sources(gcnkit_emu PRIVATE ${GCNKIT_STEP_SOURCES})
add_dependencies(gcnkit_emu gcnkit_instruction_lists)
# Each operation rounds as its instruction does, so the compiler may fuse none. A lane loop that cannot be
# vectorised is still right.
target_compile_options(gcnkit_emu PRIVATE -march=${GCNKIT_MARCH} -ffp-contract=off -fno-math-errno
                                          -Xclang=-ffloat16-excess-precision=none -Wno-pass-failed -Wno-psabi)

# Compiled kernels include these freestanding headers, so the library carries a copy of them.
set(host ${PROJECT_SOURCE_DIR}/host)
file(GLOB embedded CONFIGURE_DEPENDS compiled/embedded/* ${host}/isa/scalar/*.h ${host}/isa/vector/*.h)
foreach(name target/generation isa/atomics isa/bits isa/buffer_components isa/float_format isa/halves isa/lane_values isa/matrix_elements isa/modifiers
             isa/parts isa/signature isa/small_float isa/types emu/access/buffer_resource emu/access/scalar_address
             emu/access/buffer_conversion emu/entry_layout)
  list(APPEND embedded ${host}/${name}.h)
endforeach()
set(embedder ${PROJECT_SOURCE_DIR}/tools/embed_headers.py)
set(embedded_source ${PROJECT_BINARY_DIR}/generated/embedded_headers.cpp)
add_custom_command(OUTPUT ${embedded_source} DEPENDS ${embedder} ${embedded} VERBATIM
                   COMMAND Python3::Interpreter ${embedder} ${embedded_source} ${host} ${embedded})
target_sources(gcnkit_emu PRIVATE ${embedded_source})
set_source_files_properties(compiled/cache.cpp PROPERTIES COMPILE_DEFINITIONS GCNKIT_VERSION="${PROJECT_VERSION}")
gcnkit_use_llvm(gcnkit_emu Support TargetParser)
target_link_libraries(gcnkit_emu PRIVATE ${CMAKE_DL_LIBS})
