# `make test-libraries` runs these. They are too large or too slow for every change.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(libraries_test ${sources})
add_hipcc_source(libraries_test primitives ${GCNKIT_ROCM_TARGETS})
target_include_directories(libraries_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(libraries_test PRIVATE "ROCM_TARGETS=\"$<JOIN:${GCNKIT_ROCM_TARGETS}, >\"")
target_compile_options(libraries_test PRIVATE -O1)
target_link_libraries(libraries_test PRIVATE
  GTest::gmock_main gcnkit::hip gcnkit_hip_environment ${GCNKIT_ROCRAND} ${GCNKIT_ROCSPARSE})

add_executable(first_result first_result.cpp)
target_link_libraries(first_result PRIVATE gcnkit::hip ${GCNKIT_ROCSPARSE})
set_target_properties(libraries_test first_result PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
