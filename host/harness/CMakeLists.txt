find_package(GTest REQUIRED CONFIG)

gcnkit_add_layer(harness gcnkit_check gcnkit::hip GTest::gtest)
gcnkit_use_llvm(gcnkit_harness Support)
set_source_files_properties(runner.cpp PROPERTIES COMPILE_DEFINITIONS GCNKIT_BUILD_DIR="${CMAKE_BINARY_DIR}")
# Only the loops over values gain from optimising, which doubles the time to compile the rest.
target_compile_options(gcnkit_harness PRIVATE -O0)
set_source_files_properties(inputs.cpp values.cpp PROPERTIES COMPILE_OPTIONS -O2)

# Link this into a program of KERNEL_TESTs.
add_library(gcnkit_harness_main OBJECT main.cpp)
target_link_libraries(gcnkit_harness_main PUBLIC gcnkit_harness)
# A reference must round each operation as it is written.
target_compile_options(gcnkit_harness_main INTERFACE -ffp-contract=off)

add_subdirectory(${PROJECT_SOURCE_DIR}/asm asm)
