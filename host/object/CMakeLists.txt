gcnkit_add_layer(object gcnkit_target)
gcnkit_use_llvm(gcnkit_object BinaryFormat DebugInfoDWARF Object Support)

set(GCNKIT_CLANG ${CMAKE_C_COMPILER} CACHE FILEPATH "The clang that assembles kernels")
set_source_files_properties(toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
  "GCNKIT_DEFAULT_CLANG=\"${GCNKIT_CLANG}\";GCNKIT_MACRO_FOLDER=\"${PROJECT_SOURCE_DIR}/macros\"")
