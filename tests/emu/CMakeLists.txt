gcnkit_add_tests(emu gcnkit_emu)
