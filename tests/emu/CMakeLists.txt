gcnkit_add_tests(emu gcnkit_emu)
target_sources(emu_test PRIVATE ../check/case_file.cpp)
set_target_properties(emu_test PROPERTIES UNITY_BUILD ON) # its headers cost most
