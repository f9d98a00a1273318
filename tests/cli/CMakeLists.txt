set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# With the old kind of run path, which outranks LD_LIBRARY_PATH, to ROCm's own library.
foreach(program launch count_devices)
  add_executable(cli_${program} programs/${program}.cpp)
  set_target_properties(cli_${program} PROPERTIES OUTPUT_NAME ${program})
  target_link_libraries(cli_${program} PRIVATE gcnkit::hip ${CMAKE_DL_LIBS})
  target_link_options(cli_${program} PRIVATE LINKER:--disable-new-dtags,-rpath,${GCNKIT_ROCM_FOLDER})
endforeach()

add_library(cli_mock_rocm SHARED programs/mock_rocm.cpp)
target_link_libraries(cli_mock_rocm PRIVATE gcnkit_hip_headers)
set_target_properties(cli_mock_rocm PROPERTIES
  OUTPUT_NAME amdhip64 SOVERSION ${GCNKIT_HIP_MAJOR} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/rocm/lib)

gcnkit_add_tests(cli gcnkit_object)
gcnkit_keep_default_engine(cli)
set_target_properties(cli_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0) # its headers cost most
add_dependencies(cli_test gcnkit cli_launch cli_count_devices cli_mock_rocm)
target_compile_definitions(cli_test PRIVATE GCNKIT_BUILD_DIR="${PROJECT_BINARY_DIR}" GCNKIT_CLANG="${GCNKIT_CLANG}")

add_test(NAME round_trips WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND Python3::Interpreter tests/cli/round_trip.py $<TARGET_FILE:gcnkit> --sample asm idioms tests/macros)
