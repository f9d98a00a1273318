gcnkit_add_tests(object gcnkit_object Threads::Threads)
