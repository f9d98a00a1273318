# gcnkit-bench is built only on request, and only where its two libraries are installed.
find_package(benchmark QUIET CONFIG)
find_package(OpenBLAS QUIET CONFIG)
if(NOT benchmark_FOUND OR NOT OpenBLAS_FOUND)
  add_custom_target(gcnkit-bench
    COMMAND ${CMAKE_COMMAND} -E echo "gcnkit-bench needs Google Benchmark and OpenBLAS. `make bench` installs them."
    COMMAND ${CMAKE_COMMAND} -E false)
  return()
endif()

set(c_options -O3 -ffp-contract=off -ffreestanding)
set(sweep_repeats 32)

function(add_code_object name target sources)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/kernels/)
  file(GLOB included kernels/*.h sweep/*.inc)
  add_custom_command(OUTPUT ${name}.hsaco DEPENDS ${sources} ${included} VERBATIM
    COMMAND ${CMAKE_C_COMPILER} --target=amdgcn-amd-amdhsa -mcpu=${target} -mcode-object-version=5 -nogpulib
            ${c_options} ${ARGN} ${sources} -o ${name}.hsaco)
  target_sources(gcnkit-bench PRIVATE ${name}.hsaco)
endfunction()

# The goals are stated against bench_native. bench_tuned shows what the CPU can do with the chains and gathers.
add_library(bench_native OBJECT EXCLUDE_FROM_ALL kernels/checked.c kernels/elementwise.c kernels/reduction.c kernels/sgemm.c)
add_library(bench_tuned OBJECT EXCLUDE_FROM_ALL kernels/elementwise.c)
foreach(library bench_native bench_tuned)
  # Halves are rounded at each step, as on the GPU.
  target_compile_options(${library} PRIVATE ${c_options} -march=native -Wno-unused-parameter
                         -Xclang=-ffloat16-excess-precision=none)
endforeach()
target_compile_definitions(bench_tuned PRIVATE TUNED)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # clang's tuning for AMD CPUs shuns gather instructions, though they are the faster way here.
  target_compile_options(bench_tuned PRIVATE "SHELL:-Xclang -target-feature -Xclang +fast-gather")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gcnkit-bench EXCLUDE_FROM_ALL ${sources})
target_compile_definitions(gcnkit-bench PRIVATE CODE_OBJECT_DIR="${CMAKE_CURRENT_BINARY_DIR}" SWEEP_REPEATS=${sweep_repeats}
  KERNEL_DIR="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
target_include_directories(gcnkit-bench SYSTEM PRIVATE ${OpenBLAS_INCLUDE_DIRS})
target_link_libraries(gcnkit-bench PRIVATE bench_native bench_tuned gcnkit_harness benchmark::benchmark ${OpenBLAS_LIBRARIES})
# A run path to OpenBLAS's folder is harmless, but one to ROCm's would bypass the emulator.
set_target_properties(gcnkit-bench PROPERTIES SKIP_BUILD_RPATH ON)

set(workloads checked.c elementwise.c reduction.c sgemm.c matrix_gemm.c)
add_code_object(gfx906-wave64 gfx906 "${workloads}")
add_code_object(gfx942-wave64 gfx942 "${workloads}")
add_code_object(gfx1100-wave32 gfx1100 "${workloads}")
add_code_object(gfx1100-wave64 gfx1100 "${workloads}" -mwavefrontsize64)
add_code_object(gfx942-wave64-O0 gfx942 checked.c -O0)
add_code_object(gfx1100-wave32-O0 gfx1100 checked.c -O0)
add_code_object(tiny gfx942 tiny.c)

file(GLOB lists CONFIGURE_DEPENDS sweep/*.inc)
foreach(list ${lists})
  cmake_path(GET list STEM target)
  add_code_object(sweep-${target} ${target} sweep.c "-DSWEEP_LIST=\"${list}\"" -DSWEEP_REPEATS=${sweep_repeats})
endforeach()
