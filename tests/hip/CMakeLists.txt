gcnkit_add_hip_tests(hip gcnkit_object gcnkit_hip_environment)

# With clang's bundler, which `make test` installs.
cmake_path(GET CMAKE_C_COMPILER PARENT_PATH tools)
if(NOT EXISTS ${tools}/clang-offload-bundler)
  set_source_files_properties(compiled_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
  return()
endif()

set(targets gfx803,gfx900,gfx906,gfx908,gfx90a,gfx942,gfx1030,gfx1100,gfx1201)
if(LLVM_VERSION_MAJOR GREATER 19)
  string(APPEND targets ,gfx950)
endif()
add_custom_command(OUTPUT compiled.o DEPENDS compiled.hip compiled.h VERBATIM
  COMMAND ${CMAKE_C_COMPILER} -x hip -std=c++17 -nogpuinc -nogpulib --offload-arch=${targets} -mcode-object-version=5
          -mprintf-kind=buffered -Wno-format-security -O2 -fPIC -D__HIP_PLATFORM_AMD__ -idirafter ${GCNKIT_HIP_INCLUDE_DIR}
          -c ${CMAKE_CURRENT_SOURCE_DIR}/compiled.hip -o compiled.o)
target_sources(hip_test PRIVATE compiled.o)

# Python has no sanitizer's runtime, which a sanitized library needs.
if(NOT GCNKIT_SANITIZE)
  add_test(NAME ctypes COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py
           ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER} ${CMAKE_NM} ${GCNKIT_ROCM_LIBRARY})
  gcnkit_keep_default_engine(ctypes)
endif()
