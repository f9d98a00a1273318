# Under FetchContent or add_subdirectory. The outer project may have any compiler and flags, and gcnkit needs clang and
# its own. So it is built and installed apart, and then found like any installation. That happens while configuring,
# because gcnkit_add_kernel asks the command for a kernel's targets.

set(GCNKIT_LLVM "" CACHE STRING "The LLVM that gcnkit is built with: a Debian version or a folder. Empty for the newest")
set(GCNKIT_MARCH native CACHE STRING "The CPU that gcnkit's emulator is built for")
find_program(GCNKIT_PYTHON python3 REQUIRED)
set(tree ${CMAKE_CURRENT_BINARY_DIR}/tree)

function(gcnkit_step)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env --unset=CFLAGS --unset=CXXFLAGS --unset=LDFLAGS --unset=DESTDIR
            --unset=CMAKE_BUILD_TYPE --unset=CMAKE_TOOLCHAIN_FILE
            "CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}" ${ARGN}
    RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "gcnkit could not be built; the lines above say why")
  endif()
endfunction()

message(STATUS "Building gcnkit in ${tree}. The first time, this takes some minutes")
gcnkit_step(${GCNKIT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/tools/configure.py build --build ${tree} --no-install
            --llvm=${GCNKIT_LLVM} --define=GCNKIT_MARCH=${GCNKIT_MARCH})
gcnkit_step(${CMAKE_COMMAND} --build ${tree} --target gcnkit_product)
gcnkit_step(${CMAKE_COMMAND} --install ${tree} --prefix ${CMAKE_CURRENT_BINARY_DIR})

include(${CMAKE_CURRENT_BINARY_DIR}/lib/cmake/gcnkit/gcnkit-config.cmake)
