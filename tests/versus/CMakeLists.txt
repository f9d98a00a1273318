gcnkit_add_tests(versus gcnkit_emu)
