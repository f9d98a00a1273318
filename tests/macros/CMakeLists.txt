gcnkit_add_hip_tests(macros gcnkit_harness_main)

# The kernels under asm/, launched as the tests above are.
get_target_property(launcher macros_test CROSSCOMPILING_EMULATOR)
set_property(TARGET gcnkit-kernels PROPERTY CROSSCOMPILING_EMULATOR "${launcher}")
add_test(NAME kernels COMMAND gcnkit-kernels)
set_tests_properties(macros PROPERTIES FAIL_REGULAR_EXPRESSION ": warning: ")

# The command of docs/macros.md, with nothing else of gcnkit.
add_test(NAME macros_with_clang_alone WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${GCNKIT_CLANG} -target amdgcn-amd-amdhsa -mcpu=gfx1100 -mwavefrontsize64 -Wa,-defsym,gcnkit_wave64=1
                 -I macros asm/dot/dot.s -o ${CMAKE_CURRENT_BINARY_DIR}/dot.hsaco)

add_executable(write_targets_inc ${PROJECT_SOURCE_DIR}/tools/write_targets_inc.cpp)
target_link_libraries(write_targets_inc PRIVATE gcnkit_target)
set_target_properties(write_targets_inc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

# Each generated file that is committed has a test that it is current, and a step of the target `regenerate`.
add_custom_target(regenerate)
add_dependencies(regenerate write_targets_inc)
function(generated_file name file)
  add_custom_command(TARGET regenerate POST_BUILD COMMAND ${ARGN} > ${name}
                     COMMAND ${CMAKE_COMMAND} -E copy_if_different ${name} ${PROJECT_SOURCE_DIR}/${file} VERBATIM)
  add_test(NAME ${name}_is_current
           COMMAND sh -c [["$@" | diff -u "$0" - || ! echo "run: cmake --build build -t regenerate"]]
                   ${PROJECT_SOURCE_DIR}/${file} ${ARGN})
endfunction()
generated_file(targets_inc macros/targets.inc $<TARGET_FILE:write_targets_inc>)
generated_file(macro_docs docs/macros.md ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/tools/write_macro_docs.py)

add_test(NAME division_costs COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/division_costs.py ${GCNKIT_CLANG})
