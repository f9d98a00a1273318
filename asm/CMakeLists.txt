# Kernels are assembled when their tests run, so only the tests are built.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_executable(gcnkit-kernels ${sources})
target_link_libraries(gcnkit-kernels PRIVATE gcnkit_harness_main)
target_compile_options(gcnkit-kernels PRIVATE -O1)
