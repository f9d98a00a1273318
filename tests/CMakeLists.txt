find_package(GTest REQUIRED CONFIG)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(GCNKIT_SANITIZE) # these build programs with the system's compiler, which cannot load a sanitized runtime
  list(FILTER suites EXCLUDE REGEX "/(authoring|install)/CMakeLists.txt$")
endif()
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
