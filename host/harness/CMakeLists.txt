find_package(GTest REQUIRED CONFIG)

# What the command shares with the harness: it needs no GoogleTest, and leaves HIP's library to its user.
set(launching buffer.cpp inputs.cpp launch.cpp module.cpp npy.cpp print.cpp replay.cpp signature.cpp values.cpp)
add_library(gcnkit_launching STATIC ${launching})
target_link_libraries(gcnkit_launching PUBLIC gcnkit_check gcnkit_hip_headers ${CMAKE_DL_LIBS})
gcnkit_use_llvm(gcnkit_launching Support)
target_compile_options(gcnkit_launching PRIVATE -O0)

gcnkit_add_layer(harness gcnkit_launching gcnkit::hip GTest::gtest)
get_target_property(sources gcnkit_harness SOURCES)
list(TRANSFORM launching PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(REMOVE_ITEM sources ${launching})
set_target_properties(gcnkit_harness PROPERTIES SOURCES "${sources}")
gcnkit_use_llvm(gcnkit_harness Support)
# Only the loops over values gain from optimising, which doubles the time to compile the rest.
target_compile_options(gcnkit_harness PRIVATE -O0)
set_source_files_properties(inputs.cpp npy.cpp values.cpp PROPERTIES COMPILE_OPTIONS -O2)

# Link this into a program of KERNEL_TESTs.
add_library(gcnkit_harness_main OBJECT main.cpp)
target_link_libraries(gcnkit_harness_main PUBLIC gcnkit_harness)
# A reference must round each operation as it is written.
target_compile_options(gcnkit_harness_main INTERFACE -ffp-contract=off)

# The same for other projects, as one library. LLVM and GoogleTest are inside it, so it needs neither installed.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(gcnkit_harness_shared SHARED
  $<TARGET_OBJECTS:gcnkit_harness> $<TARGET_OBJECTS:gcnkit_launching> $<TARGET_OBJECTS:gcnkit_target>)
target_link_libraries(gcnkit_harness_shared PRIVATE gcnkit_harness_main)
target_link_options(gcnkit_harness_shared PRIVATE LINKER:--version-script=${exports},-Bsymbolic-functions)
set_target_properties(gcnkit_harness_shared PROPERTIES
  OUTPUT_NAME gcnkit-harness SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set_target_properties(gcnkit_harness gcnkit_harness_main gcnkit_launching gcnkit_target
  PROPERTIES CXX_VISIBILITY_PRESET default)

add_subdirectory(${PROJECT_SOURCE_DIR}/asm asm)
