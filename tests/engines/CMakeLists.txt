add_executable(engines_test engines_test.cpp cache_test.cpp rounding_test.cpp tuned_test.cpp)
target_compile_options(engines_test PRIVATE -O0)
target_include_directories(engines_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(engines_test PRIVATE GTest::gmock_main gcnkit_emu)
set_target_properties(engines_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME engines COMMAND engines_test --gtest_brief=1)

# Other suites again, on a compiled engine. A note that the interpreter took over fails the test.
set(bin ${PROJECT_BINARY_DIR}/bin)
set(matrix ${PROJECT_BINARY_DIR}/idioms/gcnkit-matrix)
function(add_engine_test name environment)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND ${CMAKE_COMMAND} -E env DEVICE=emu
           GCNKIT_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache ${environment} ${ARGN})
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "\\[engine\\]" COST 100) # they start first
endfunction()

# Their launches are short, and so get plain code. A part runs tuned as well.
set(on_each_target sh -c [[GCNKIT_ARCH="${GCNKIT_ARCH:-all}" exec "$0" exec -- "$@"]] ${bin}/gcnkit)
set(tuned "GCNKIT_ENGINE=native;GCNKIT_ALWAYS_TUNE=1")
add_engine_test(native_instructions GCNKIT_ENGINE=native ${on_each_target} ${bin}/gcnkit-cases)
add_engine_test(native_kernels GCNKIT_ENGINE=native ${on_each_target} ${matrix})
add_engine_test(tuned_kernels "${tuned}" ${bin}/gcnkit exec --arch gfx1100 -- ${matrix})
if(CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22)
  set(differential ${Python3_EXECUTABLE} -B tests/differential/run.py --build ${PROJECT_BINARY_DIR})
  add_engine_test(native_differential GCNKIT_ENGINE=native ${differential})
  add_engine_test(tuned_differential "${tuned};GCNKIT_ARCH=all" ${differential} --level 2 --count 13)
endif()

find_library(GCNKIT_NVRTC NAMES libnvrtc.so.13 libnvrtc.so.12 HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES lib64)
if(GCNKIT_NVRTC)
  add_engine_test(cuda_compiles "GCNKIT_ENGINE=cuda;GCNKIT_CUDA_COMPILE_ONLY=1" ${bin}/gcnkit exec --arch gfx942 --
                  ${matrix} atomic_compaction buffer_out_of_range dpp_row_scan matrix_mfma permute_scatter private_array)
  add_engine_test(cuda_compiles_cases "GCNKIT_ENGINE=cuda;GCNKIT_CUDA_COMPILE_ONLY=1" ${bin}/gcnkit exec --arch gfx906 --
                  ${bin}/gcnkit-cases tests/instructions/float_mode.cases:5 tests/instructions/buffers.cases:129)
endif()

add_executable(gcnkit-card-bench EXCLUDE_FROM_ALL card_bench.cpp)
target_link_libraries(gcnkit-card-bench PRIVATE gcnkit_emu)
target_compile_definitions(gcnkit-card-bench PRIVATE GCNKIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
