# Saves a third of a cold build. It would defeat a compiler cache, which saves more.
function(gcnkit_precompile_headers target)
  if(CMAKE_CXX_COMPILER_LAUNCHER)
    return()
  endif()
  target_precompile_headers(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/cmake/common_headers.h>)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_source_file_property(options ${source} COMPILE_OPTIONS)
    if(options)
      set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

# Makes the static library gcnkit_NAME from every source in the current folder, above the libraries given.
function(gcnkit_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  add_library(gcnkit_${name} STATIC ${sources})
  target_include_directories(gcnkit_${name} PUBLIC ${PROJECT_SOURCE_DIR}/host)
  target_link_libraries(gcnkit_${name} PUBLIC fmt::fmt ${ARGN})
  list(LENGTH sources count)
  if(count GREATER 9)
    # Once the folder has given its sources their own options.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL gcnkit_precompile_headers gcnkit_${name})")
  endif()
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

# For a test of reports that name the engine and its checks: `make test ENGINE=...` leaves it alone.
function(gcnkit_keep_default_engine test)
  set_tests_properties(${test} PROPERTIES ENVIRONMENT_MODIFICATION GCNKIT_ENGINE=unset:)
endfunction()
