gcnkit_add_tests(isa gcnkit_isa)
target_compile_options(isa_test PRIVATE -ffp-contract=off)
