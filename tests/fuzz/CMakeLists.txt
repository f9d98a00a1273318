add_executable(fuzz_replay replay.cpp parsers.cpp)
target_compile_options(fuzz_replay PRIVATE -O0)
set_target_properties(fuzz_replay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME fuzz_findings COMMAND fuzz_replay ${CMAKE_CURRENT_SOURCE_DIR}/found)

# The parsers are compiled again with the sanitizers, and the linker takes these before the libraries' own.
set(parsers
  cli/disasm/*.cpp cli/eval/views.cpp cli/launch/generate.cpp cli/launch/numbers.cpp harness/npy.cpp isa/effects*.cpp
  isa/memory_access.cpp isa/parse.cpp object/advice.cpp object/bundle.cpp object/call_table.cpp object/clang_messages.cpp
  object/code_object.cpp object/descriptor.cpp object/elf_file.cpp object/instrument.cpp object/line_table.cpp
  object/metadata.cpp object/program.cpp object/runaway_calls.cpp object/statements.cpp snippet/*.cpp support/counts.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/host/)
file(GLOB parsers ${parsers})
list(FILTER parsers EXCLUDE REGEX "/launcher\\.cpp$")
add_executable(gcnkit-fuzz EXCLUDE_FROM_ALL fuzzer.cpp parsers.cpp ${parsers})
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
target_compile_options(gcnkit-fuzz PRIVATE ${sanitizers} -O1 -gline-tables-only)
target_link_options(gcnkit-fuzz PRIVATE ${sanitizers})
set_target_properties(gcnkit-fuzz PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # or lint would see each file twice

foreach(program fuzz_replay gcnkit-fuzz)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${program} PRIVATE gcnkit_cli)
  gcnkit_use_llvm(${program} Support)
endforeach()
