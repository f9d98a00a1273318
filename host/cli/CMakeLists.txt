find_package(CLI11 REQUIRED CONFIG)
gcnkit_add_layer(cli gcnkit_launching gcnkit_snippet gcnkit_hip_environment ${CMAKE_DL_LIBS})
target_link_libraries(gcnkit_cli PRIVATE CLI11::CLI11)
gcnkit_use_llvm(gcnkit_cli Support)
add_executable(gcnkit main.cpp)
target_link_libraries(gcnkit PRIVATE gcnkit_cli)

set_source_files_properties(runtimes.cpp PROPERTIES COMPILE_DEFINITIONS "GCNKIT_ROCM_FOLDER=\"${GCNKIT_ROCM_FOLDER}\"")
set_source_files_properties(cpu_level.cpp PROPERTIES COMPILE_OPTIONS -march=${GCNKIT_MARCH})
# CLI11 takes far longer to optimise than to run.
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS "GCNKIT_VERSION=\"${PROJECT_VERSION}\"")

add_dependencies(gcnkit gcnkit_runtime)
add_dependencies(gcnkit_hip gcnkit)
