add_test(NAME hazard_oracle
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/oracle.py --build ${PROJECT_BINARY_DIR} --llvm ${LLVM_TOOLS_BINARY_DIR})
add_test(NAME hazard_builtins
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/compiled.py --build ${PROJECT_BINARY_DIR} --clang ${CMAKE_C_COMPILER})
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  # differences.py describes that release, and builtins.c uses its builtins.
  set_tests_properties(hazard_oracle hazard_builtins PROPERTIES DISABLED ON)
  message(STATUS "The hazard oracle and builtins tests need LLVM 22, and are off")
endif()
