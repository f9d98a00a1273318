# package_test.py is the slow half: `make test-package`.
foreach(name install completion)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "BUILD_FOLDER=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/authoring:${PROJECT_SOURCE_DIR}/tests/tools")
endforeach()
