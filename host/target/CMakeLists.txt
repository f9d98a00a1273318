gcnkit_add_layer(target)
