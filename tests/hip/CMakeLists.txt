if(NOT TARGET gcnkit_amdhip64)
  return()
endif()
gcnkit_add_hip_tests(hip gcnkit_object)
