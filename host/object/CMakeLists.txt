gcnkit_add_layer(object gcnkit_support)
gcnkit_use_llvm(gcnkit_object BinaryFormat DebugInfoDWARF Object Support)

set(GCNKIT_CLANG ${CMAKE_C_COMPILER} CACHE FILEPATH "The clang that assembles kernels")
set_source_files_properties(toolchain.cpp PROPERTIES COMPILE_DEFINITIONS "GCNKIT_DEFAULT_CLANG=\"${GCNKIT_CLANG}\"")

# The build folder is laid out as an installation is, so that one binary finds the macros in either.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gcnkit)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/macros ${PROJECT_BINARY_DIR}/share/gcnkit/macros SYMBOLIC)
