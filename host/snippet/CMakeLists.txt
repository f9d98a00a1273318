gcnkit_add_layer(snippet gcnkit_support gcnkit_hip_headers)
set_target_properties(gcnkit_snippet PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0) # its headers cost most
target_compile_options(gcnkit_snippet PRIVATE -O1)
