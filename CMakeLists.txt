cmake_minimum_required(VERSION 3.25)
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()
project(gcnkit VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Options.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

foreach(layer target support object isa check emu hip harness snippet cli)
  add_subdirectory(host/${layer})
endforeach()

include(cmake/Install.cmake)

enable_testing()
add_subdirectory(tests)
