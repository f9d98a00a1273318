gcnkit_add_layer(target)
gcnkit_use_llvm(gcnkit_target Support TargetParser)
