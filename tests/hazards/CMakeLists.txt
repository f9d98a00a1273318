add_test(NAME hazard_oracle
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/oracle.py --build ${PROJECT_BINARY_DIR} --llvm ${LLVM_TOOLS_BINARY_DIR})
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  # differences.py describes that release.
  set_tests_properties(hazard_oracle PROPERTIES DISABLED ON)
  message(STATUS "The hazard oracle needs LLVM 22, and is off")
endif()
