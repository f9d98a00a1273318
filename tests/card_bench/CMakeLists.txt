add_executable(gcnkit-card-bench EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(gcnkit-card-bench PRIVATE gcnkit_emu)
target_compile_definitions(gcnkit-card-bench PRIVATE GCNKIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
