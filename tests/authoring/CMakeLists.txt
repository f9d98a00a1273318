set(environment BUILD_FOLDER=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER} HIP_HEADERS=${GCNKIT_HIP_INCLUDE_DIR}
  LIBRARY_PATH=${GCNKIT_ROCM_FOLDER} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/tools)
foreach(name new bind tutorial)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
