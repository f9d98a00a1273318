# Code that we did not write: what hipcc makes, and ROCm's prebuilt libraries. A test whose package is missing
# is left out. `make test` and `make test-libraries` install theirs first.
cmake_path(GET GCNKIT_HIP_INCLUDE_DIR PARENT_PATH rocm)
find_program(GCNKIT_HIPCC hipcc HINTS ${rocm}/bin)
find_library(GCNKIT_ROCRAND rocrand HINTS ${rocm}/lib)
find_library(GCNKIT_ROCSPARSE rocsparse HINTS ${rocm}/lib)
find_path(GCNKIT_ROCPRIM rocprim/rocprim.hpp HINTS ${GCNKIT_HIP_INCLUDE_DIR})

# Those that Debian 12 builds ROCm's libraries for.
set(GCNKIT_ROCM_TARGETS gfx803 gfx900 gfx906 gfx908 gfx90a gfx1030 CACHE STRING "The targets of ROCm's libraries")

# Compiles NAME.hip into a test program, for these targets.
function(add_hipcc_source program name)
  list(TRANSFORM ARGN PREPEND --offload-arch= OUTPUT_VARIABLE options)
  add_custom_command(OUTPUT ${name}.o DEPENDS ${name}.hip ${name}.h VERBATIM
    COMMAND ${GCNKIT_HIPCC} -std=c++17 -O2 -fPIC ${options} -c ${CMAKE_CURRENT_SOURCE_DIR}/${name}.hip -o ${name}.o)
  target_sources(${program} PRIVATE ${name}.o)
endfunction()

if(GCNKIT_HIPCC AND GCNKIT_ROCRAND)
  gcnkit_add_hip_tests(rocm gcnkit_hip_environment ${GCNKIT_ROCRAND})
  add_test(NAME rocrand_round_trips
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/cli/round_trip.py $<TARGET_FILE:gcnkit> ${GCNKIT_ROCRAND})
  set(hipcc_targets gfx803 gfx90a gfx1030)
  add_hipcc_source(rocm_test services ${hipcc_targets})
  target_compile_definitions(rocm_test PRIVATE
    "ROCM_TARGETS=\"$<JOIN:${GCNKIT_ROCM_TARGETS}, >\"" "HIPCC_TARGETS=\"$<JOIN:${hipcc_targets}, >\"")
  if(GCNKIT_ROCSPARSE AND GCNKIT_ROCPRIM)
    add_subdirectory(libraries EXCLUDE_FROM_ALL)
  endif()
else()
  add_test(NAME rocm COMMAND ${CMAKE_COMMAND} -E echo "skipped: needs hipcc and rocRAND")
  set_tests_properties(rocm PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
endif()
