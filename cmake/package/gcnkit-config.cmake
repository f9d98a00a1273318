# What find_package(gcnkit) reads. share/doc/gcnkit/cmake.md describes it.

if(CMAKE_VERSION VERSION_LESS 3.25)
  set(gcnkit_FOUND FALSE)
  set(gcnkit_NOT_FOUND_MESSAGE "gcnkit needs CMake 3.25 or newer")
  return()
endif()
if(TARGET gcnkit::gcnkit)
  return()
endif()

block()
  cmake_minimum_required(VERSION 3.25)
  # The real path, since /lib may be a link to /usr/lib.
  file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR} here)
  cmake_path(SET root NORMALIZE ${here}/../../..)

  add_executable(gcnkit::gcnkit IMPORTED GLOBAL)
  set_target_properties(gcnkit::gcnkit PROPERTIES IMPORTED_LOCATION ${root}bin/gcnkit)

  add_library(gcnkit::harness SHARED IMPORTED GLOBAL)
  set_target_properties(gcnkit::harness PROPERTIES IMPORTED_LOCATION ${root}lib/libgcnkit-harness.so)
  target_include_directories(gcnkit::harness INTERFACE ${root}include/gcnkit)
  target_compile_features(gcnkit::harness INTERFACE cxx_std_20)
  # A reference must round each operation as it is written.
  target_compile_options(gcnkit::harness INTERFACE -ffp-contract=off)
  # The linker looks for the harness's libamdhip64, and the machine may have no ROCm. This leaves no mark in a program.
  target_link_options(gcnkit::harness INTERFACE "LINKER:-rpath-link,${root}lib/gcnkit")

  include(${CMAKE_CURRENT_LIST_DIR}/AddKernel.cmake)
endblock()
