gcnkit_add_layer(check gcnkit_object gcnkit_isa)
gcnkit_use_llvm(gcnkit_check Support)
