# Makes the static library gcnkit_NAME from every source in the current folder, above the libraries given.
function(gcnkit_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  add_library(gcnkit_${name} STATIC ${sources})
  target_include_directories(gcnkit_${name} PUBLIC ${PROJECT_SOURCE_DIR}/host)
  target_link_libraries(gcnkit_${name} PUBLIC fmt::fmt ${ARGN})
endfunction()

# Makes the test program NAME_test from every source in the current folder.
function(gcnkit_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_compile_options(${name}_test PRIVATE -O0) # tests take far longer to optimise than to run
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_test PRIVATE GCNKIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_test PRIVATE GTest::gmock_main ${ARGN})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()
