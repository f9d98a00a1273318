gcnkit_add_tests(check gcnkit_check)
