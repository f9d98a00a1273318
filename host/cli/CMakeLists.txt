file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(gcnkit ${sources})
find_package(CLI11 REQUIRED CONFIG)
target_link_libraries(gcnkit PRIVATE
  gcnkit_launching gcnkit_snippet gcnkit_hip_environment CLI11::CLI11 ${CMAKE_DL_LIBS})
gcnkit_use_llvm(gcnkit Support)

set_source_files_properties(runtimes.cpp PROPERTIES COMPILE_DEFINITIONS "GCNKIT_ROCM_FOLDER=\"${GCNKIT_ROCM_FOLDER}\"")
set_source_files_properties(cpu_level.cpp PROPERTIES COMPILE_OPTIONS -march=${GCNKIT_MARCH})
# CLI11 takes far longer to optimise than to run.
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS "GCNKIT_VERSION=\"${PROJECT_VERSION}\"")

add_dependencies(gcnkit gcnkit_runtime)
add_dependencies(gcnkit_hip gcnkit)
