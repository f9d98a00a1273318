add_executable(mutate main.cpp mutants.cpp)
target_link_libraries(mutate PRIVATE gcnkit_check)
target_compile_options(mutate PRIVATE -O1)
set_target_properties(mutate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_test(NAME mutation COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tests/differential/mutation.py
  --build ${PROJECT_BINARY_DIR})
if(CMAKE_C_COMPILER_VERSION VERSION_LESS 22)
  set_tests_properties(mutation PROPERTIES DISABLED ON) # as the differential test is, whose programs it uses
endif()
