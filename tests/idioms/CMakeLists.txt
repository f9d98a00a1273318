add_subdirectory(${PROJECT_SOURCE_DIR}/idioms ${PROJECT_BINARY_DIR}/idioms)

# The idioms only, as the kernels have a test of their own.
file(GLOB idioms CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/idioms/*.s)
list(TRANSFORM idioms REPLACE ".*/(.*)\\.s$" "\\1")
gcnkit_run_on_devices(gcnkit-matrix)
add_test(NAME idioms COMMAND gcnkit-matrix ${idioms})

add_executable(faulty_matrix faulty/faulty_test.cpp)
target_link_libraries(faulty_matrix PRIVATE gcnkit_matrix_main)
target_compile_options(faulty_matrix PRIVATE -O0)
set_target_properties(faulty_matrix PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME idiom_matrix COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/matrix_test.py ${PROJECT_BINARY_DIR})
