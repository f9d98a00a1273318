add_executable(harness_faulty faulty/faulty_test.cpp)
target_link_libraries(harness_faulty PRIVATE gcnkit_harness_main)
target_compile_options(harness_faulty PRIVATE -O0)
set_target_properties(harness_faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_library(harness_mock_card MODULE mock_card/mock_card.cpp)
target_compile_options(harness_mock_card PRIVATE -fno-sanitize=all) # clang and the shell load it too
target_link_libraries(harness_mock_card PRIVATE gcnkit_hip_headers)
set_target_properties(harness_mock_card PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

gcnkit_add_tests(harness gcnkit_harness)
add_dependencies(harness_test harness_faulty harness_mock_card gcnkit-kernels gcnkit)
target_compile_definitions(harness_test PRIVATE GCNKIT_BUILD_DIR="${PROJECT_BINARY_DIR}")
