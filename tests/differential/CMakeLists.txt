add_executable(differential_runner runner.cpp host_group.cpp)
target_link_libraries(differential_runner PRIVATE gcnkit_harness ${CMAKE_DL_LIBS})
set_target_properties(differential_runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_test(NAME differential COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py --build ${PROJECT_BINARY_DIR})
if(CMAKE_C_COMPILER_VERSION VERSION_LESS 22)
  # The programs use its builtins.
  set_tests_properties(differential PROPERTIES DISABLED ON)
  message(STATUS "The differential test needs clang 22, and is off")
endif()
