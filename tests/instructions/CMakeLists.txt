file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gcnkit-cases ${sources})
set_target_properties(gcnkit-cases PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0) # its headers cost most
target_compile_options(gcnkit-cases PRIVATE -O1)
target_include_directories(gcnkit-cases PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(gcnkit-cases PRIVATE
  GCNKIT_CASES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}" GCNKIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(gcnkit-cases PRIVATE gcnkit_snippet gcnkit_object gcnkit::hip Threads::Threads)

add_test(NAME instructions WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND sh -c [[GCNKIT_ARCH="${GCNKIT_ARCH:-all}" exec "$0" exec --device "${DEVICE:-auto}" -- "$1"]]
          ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/gcnkit $<TARGET_FILE:gcnkit-cases>)
add_test(NAME instruction_runner
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/runner_test.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
gcnkit_keep_default_engine(instruction_runner)
