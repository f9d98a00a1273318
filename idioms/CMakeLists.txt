# The matrix runs the tests in this folder and those in asm/. It is not in bin/, where it would share its cache of code
# objects with gcnkit-kernels, and each would make the other's stale.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gcnkit_idioms OBJECT ${sources})
set_target_properties(gcnkit_idioms PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0) # their headers cost most
target_compile_options(gcnkit_idioms PRIVATE -O0 -ffp-contract=off)
target_link_libraries(gcnkit_idioms PUBLIC gcnkit_harness)

add_library(gcnkit_matrix_main OBJECT ${PROJECT_SOURCE_DIR}/host/harness/matrix_main.cpp)
target_compile_options(gcnkit_matrix_main PRIVATE -O0)
target_link_libraries(gcnkit_matrix_main PUBLIC gcnkit_harness)

add_executable(gcnkit-matrix $<TARGET_OBJECTS:gcnkit-kernels>)
target_link_libraries(gcnkit-matrix PRIVATE gcnkit_idioms gcnkit_matrix_main)
target_compile_definitions(gcnkit_matrix_main PRIVATE GCNKIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set_target_properties(gcnkit-matrix PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/idioms)
